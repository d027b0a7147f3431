UNWIND $arcs AS row
MATCH (head:Entity {kb_id: row.head_entity}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: row.tail_entity}) USING INDEX SEEK tail:Entity(kb_id)
CREATE (head)-[:ARC {kb_id: row.kb_id, document: row.document, relations: [row.relation], imported: true}]->(tail)
