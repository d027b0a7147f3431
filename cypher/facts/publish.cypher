// A row is a claim's id and its fact's type. A type cannot be a parameter of MATCH and still spare a hub's other
// relationships, so FACT is replaced by checked names.
UNWIND $facts AS row
MATCH (c:KbClaim {kb_id: row[0]}) USING INDEX SEEK c:KbClaim(kb_id)
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
WITH row, c, head, tail, COLLECT { MATCH (head)-[f:FACT]->(tail) WHERE f.kb_id = row[0] RETURN f }[0] AS old
CALL (row, head, tail, old) {
  WITH old WHERE old IS NOT NULL
  RETURN old AS f
  UNION ALL
  WITH old WHERE old IS NULL
  CREATE (head)-[f:$(row[1]) {kb_id: row[0]}]->(tail)
  RETURN f
}
SET f += c {.confidence, .support, .sentence, .document, .title, .first_reported, .last_reported,
            .valid_from, .valid_to, .periods, .amount, .currency, .share,
            .former, .conflict, .imported, .inferred, .path},
    // Neo4j Browser draws this property, where there is one, in place of the relationship's type.
    f.type = CASE WHEN c.inferred THEN 'inferred: ' + c.relation END
