// Entities, sentences and document names are sent once and referred to by position.
// CREATE is safe: the same transaction has deleted the arcs of these documents, and it holds the lock.
WITH [id IN $entities | COLLECT { MATCH (e:Entity {kb_id: id}) USING INDEX SEEK e:Entity(kb_id) RETURN e }[0]] AS entities
UNWIND $arcs AS row
WITH row, entities[row[0]] AS head, entities[row[1]] AS tail
CREATE (head)-[:ARC {
  kb_id: row[2], document: $strings[row[3]], sentence: $strings[row[4]], head: row[5], tail: row[6], path: row[7],
  head_key: row[8], tail_key: row[9], pair_key: row[10], mentions: row[11],
  step: row[12], step_from: row[13], step_to: row[14]
}]->(tail)
