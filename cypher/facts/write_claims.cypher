UNWIND $claims AS row
MERGE (c:KbClaim {kb_id: row.kb_id})
SET c += row
