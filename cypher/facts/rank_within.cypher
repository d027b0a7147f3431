// As rank.cypher, for the claims that have evidence in these documents.
UNWIND $documents AS document
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(kb_id)
WHERE v.kb_id STARTS WITH document AND v.relation IN $relations
  AND ($entities IS NULL OR v.head_entity IN $entities OR v.tail_entity IN $entities)
MATCH (c:KbClaim {kb_id: left(v.claim, $id_length)}) USING INDEX SEEK c:KbClaim(kb_id)
WHERE v.believed = c.believed AND (v.origin = 'stated' OR c.inferred)
  AND c.believed IN $believed AND c.confidence >= $least AND PASSES(c)
WITH c, v ORDER BY v.confidence DESC, v.kb_id
WITH c, collect(v.kb_id)[..$each] AS evidence
RETURN c.kb_id AS kb_id, evidence ORDER BY c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $limit
