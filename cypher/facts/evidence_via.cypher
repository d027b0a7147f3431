UNWIND $prefixes AS prefix
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(via)
WHERE v.via STARTS WITH prefix
RETURN properties(v) AS evidence
