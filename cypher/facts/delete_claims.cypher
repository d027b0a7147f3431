UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
DELETE c
