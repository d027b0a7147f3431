MERGE (n:KbDecision {kb_id: $decision.kb_id})
SET n = $decision
