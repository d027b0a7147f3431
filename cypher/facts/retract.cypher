// A row is the ids of a claim, its head and its tail.
UNWIND $claims AS row
MATCH (head:Entity {kb_id: row[1]}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: row[2]}) USING INDEX SEEK tail:Entity(kb_id)
CALL (head, tail, row) {
  MATCH (head)-[f:FACT]->(tail)
  WHERE f.kb_id = row[0]
  DELETE f
}
