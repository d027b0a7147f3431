// The documents that give evidence for these claims.
UNWIND $ids AS id
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
WHERE v.claim STARTS WITH id
WITH DISTINCT left(v.kb_id, $id_length) AS document
MATCH (d:Document {kb_id: document}) USING INDEX SEEK d:Document(kb_id)
RETURN d.kb_id AS kb_id, d.stamp AS stamp, d.chars AS chars
