// Entities, sentences and document names are sent once and referred to by position.
// CREATE is safe: the same transaction has made sure that these arcs are not there, and it holds the lock.
WITH [id IN $entities | COLLECT { MATCH (e:Entity {kb_id: id}) USING INDEX SEEK e:Entity(kb_id) RETURN e }[0]] AS entities
UNWIND $arcs AS row
WITH row, entities[row[0]] AS head, entities[row[1]] AS tail
CREATE (head)-[:ARC {
  document: $strings[row[2]], sentence: $strings[row[3]], kb_id: row[4], head: row[5], tail: row[6], path: row[7],
  mentions: row[8], sentence_start: row[9], head_key: row[10], tail_key: row[11], pair_key: row[12],
  step: row[13], step_from: row[14], step_to: row[15]
}]->(tail)
