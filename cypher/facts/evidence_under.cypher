UNWIND $prefixes AS prefix
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(kb_id)
WHERE v.kb_id STARTS WITH prefix
RETURN properties(v) AS evidence
