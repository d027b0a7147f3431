// Merges the first $each claims of each relation. The null tests and the long sort keys let the index give the order.
UNWIND $relations AS relation
UNWIND $believed AS believed
CALL (relation, believed) {
  MATCH (c:KbClaim {relation: relation, believed: believed})
  USING INDEX SEEK c:KbClaim(relation, believed, confidence, support, kb_id)
  WHERE c.confidence >= $least AND c.support IS NOT NULL AND c.kb_id IS NOT NULL AND PASSES(c)
  RETURN c.confidence AS confidence, c.support AS support, c.kb_id AS kb_id
  ORDER BY c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $each
}
RETURN kb_id
ORDER BY CASE WHEN $by_support THEN floor(confidence * 10) ELSE confidence END DESC,
         support DESC, confidence DESC, kb_id DESC LIMIT $limit
