// The best facts
// The 40 current facts that most sentences state. Click a fact for its best sentence.
MATCH (c:KbClaim {believed: true})
WHERE NOT c.former
WITH c ORDER BY c.support DESC, c.confidence DESC, c.kb_id LIMIT 40
MATCH (head:Entity {kb_id: c.head}), (tail:Entity {kb_id: c.tail})
RETURN head, [(head)-[f]->(tail) WHERE f.kb_id = c.kb_id | f][0] AS fact, tail
