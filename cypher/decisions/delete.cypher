MATCH (n:KbDecision {kb_id: $id})
DELETE n
