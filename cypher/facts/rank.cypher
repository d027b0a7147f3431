MATCH (c:KbClaim)
WHERE CASE WHEN $min_confidence IS NULL THEN c.believed ELSE c.confidence >= $min_confidence END
  AND ($relation IS NULL OR c.relation = $relation) AND (c.conflict OR NOT $conflicts)
RETURN c.kb_id AS kb_id
ORDER BY CASE WHEN $by_support THEN floor(c.confidence * 10) ELSE c.confidence END DESC,
         c.support DESC, c.confidence DESC, c.kb_id LIMIT $limit
