UNWIND $ids AS id
MATCH (n:KbKnown {kb_id: id}) USING INDEX n:KbKnown(kb_id)
DELETE n
