// The next sentences that state a fact, in the order of their hashes. Each comes once, however many copies it has.
MATCH (c:KbClaim {kb_id: $id}) USING INDEX SEEK c:KbClaim(kb_id)
WITH c, reduce(found = [$id + $after], step IN range(1, $limit) | found + COLLECT {
  MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.claim > found[step - 1] AND v.claim < $id + 'g'
  RETURN v.claim ORDER BY v.claim LIMIT 1
})[1..] AS keys
UNWIND keys AS key
RETURN substring(key, size($id)) AS sentence, COLLECT {
  MATCH (v:KbEvidence {claim: key}) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.origin = 'stated' AND v.believed = c.believed
  RETURN v.kb_id LIMIT 1
} AS evidence
