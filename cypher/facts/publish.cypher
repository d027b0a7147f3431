// A type cannot be a parameter and still use the index of types on a hub, so FACT is replaced by a checked name.
UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
MERGE (head)-[f:FACT {kb_id: id}]->(tail)
SET f += c {.confidence, .support, .sentence, .document, .title, .first_reported, .last_reported,
            .valid_from, .valid_to, .periods, .amount, .currency, .share,
            .former, .conflict, .imported, .inferred, .path},
    // Neo4j Browser draws this property, where there is one, in place of the relationship's type.
    f.type = CASE WHEN c.inferred THEN 'inferred: ' + c.relation END
