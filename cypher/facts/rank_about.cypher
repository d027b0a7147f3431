UNWIND $entities AS entity
CALL (entity) {
  MATCH (c:KbClaim {head: entity}) USING INDEX SEEK c:KbClaim(head) RETURN c
  UNION
  MATCH (c:KbClaim {tail: entity}) USING INDEX SEEK c:KbClaim(tail) RETURN c
}
WITH DISTINCT c
WHERE CASE WHEN $min_confidence IS NULL THEN c.believed ELSE c.confidence >= $min_confidence END
  AND ($relation IS NULL OR c.relation = $relation) AND (c.conflict OR NOT $conflicts)
  AND ($others IS NULL OR c.head IN $others OR c.tail IN $others)
RETURN c.kb_id AS kb_id
ORDER BY CASE WHEN $by_support THEN floor(c.confidence * 10) ELSE c.confidence END DESC,
         c.support DESC, c.confidence DESC, c.kb_id LIMIT $limit
