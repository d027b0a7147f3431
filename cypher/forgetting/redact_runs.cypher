UNWIND $rows AS row
MATCH (r:KbRun {kb_id: row.kb_id}) USING INDEX SEEK r:KbRun(kb_id)
SET r += row
