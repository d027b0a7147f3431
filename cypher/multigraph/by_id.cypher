// The arcs with these ids.
UNWIND $ids AS id
MATCH (head)-[a:ARC {kb_id: id}]->(tail) USING INDEX SEEK a:ARC(kb_id)
RETURN a {.kb_id, .document, .sentence, .head, .tail, .relations, .inverse_relations, .imported} AS arc,
       head {.kb_id, .name} AS head, tail {.kb_id, .name} AS tail
