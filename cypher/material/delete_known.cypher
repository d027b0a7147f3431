UNWIND $ids AS id
MATCH (n:KbKnown {kb_id: id}) USING INDEX SEEK n:KbKnown(kb_id)
DELETE n
