// A run keeps hashes, so a name is shown only while some document still gives it.
RETURN COLLECT {
  UNWIND $gained AS id
  MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
  MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
  MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
  RETURN [head.name, c.relation, tail.name]
} AS gained, COLLECT {
  UNWIND $lost AS fact
  OPTIONAL MATCH (head:Entity {kb_id: fact[0]}) USING INDEX SEEK head:Entity(kb_id)
  OPTIONAL MATCH (tail:Entity {kb_id: fact[2]}) USING INDEX SEEK tail:Entity(kb_id)
  RETURN [head.name, fact[1], tail.name]
} AS lost
