UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
RETURN properties(c) AS claim, COLLECT {
  UNWIND c.witnesses AS witness
  MATCH (v:KbEvidence {kb_id: witness}) USING INDEX SEEK v:KbEvidence(kb_id)
  RETURN properties(v)
} AS witnesses
