UNWIND $claims AS claim
MATCH (head:Entity {kb_id: claim.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: claim.tail}) USING INDEX SEEK tail:Entity(kb_id)
CALL (head, tail, claim) {
  MATCH (head)-[f:FACT]->(tail)
  WHERE f.kb_id = claim.kb_id
  DELETE f
}
