UNWIND $claims AS row
MATCH (c:KbClaim {kb_id: row.kb_id}) USING INDEX SEEK c:KbClaim(kb_id)
SET c += row
