UNWIND $rows AS row
MERGE (n:KbKnown {kb_id: row.kb_id})
SET n = row
