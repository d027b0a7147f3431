// A page of the facts that pass a filter. Going by id, each page starts where the last one ended and nothing is sorted.
MATCH (c:KbClaim) USING INDEX SEEK c:KbClaim(kb_id)
WHERE c.kb_id > $after
  AND CASE WHEN $min_confidence IS NULL THEN c.believed ELSE c.confidence >= $min_confidence END
  AND ($relations IS NULL OR c.relation IN $relations)
RETURN c.kb_id AS kb_id, c.support AS support ORDER BY c.kb_id LIMIT $limit
