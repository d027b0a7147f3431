UNWIND $rows AS row
MATCH (n:KbDecision {kb_id: row[0]}) USING INDEX SEEK n:KbDecision(kb_id)
SET n.claim = row[1]
