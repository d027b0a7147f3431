// The claim property of evidence is the id of its claim followed by the key of its sentence.
UNWIND $ids AS id
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
WHERE v.claim STARTS WITH id
RETURN id, properties(v) AS evidence
