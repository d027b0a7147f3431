// As rank.cypher, for the claims with one of these entities at either end.
UNWIND $entities AS entity
UNWIND $relations AS relation
UNWIND $believed AS believed
CALL (entity, relation, believed) {
  MATCH (c:KbClaim {head: entity, relation: relation, believed: believed})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.confidence >= $least AND c.support IS NOT NULL AND c.kb_id IS NOT NULL AND PASSES(c)
  RETURN c.confidence AS confidence, c.support AS support, c.kb_id AS kb_id
  ORDER BY c.head DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $each
  UNION ALL
  MATCH (c:KbClaim {tail: entity, relation: relation, believed: believed})
  USING INDEX SEEK c:KbClaim(tail, relation, believed, confidence, support, kb_id)
  WHERE c.confidence >= $least AND c.support IS NOT NULL AND c.kb_id IS NOT NULL AND PASSES(c)
  RETURN c.confidence AS confidence, c.support AS support, c.kb_id AS kb_id
  ORDER BY c.tail DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $each
}
WITH DISTINCT confidence, support, kb_id
RETURN kb_id
ORDER BY CASE WHEN $by_support THEN floor(confidence * 10) ELSE confidence END DESC,
         support DESC, confidence DESC, kb_id DESC LIMIT $limit
