// The next page of all arcs. With $relation, of those labelled so in either direction: its relation graph.
MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(kb_id)
WHERE a.kb_id > $after AND ($relation IS NULL OR $relation IN a.relations OR $relation IN a.inverse_relations)
WITH head, a, tail ORDER BY a.kb_id LIMIT $limit
RETURN a {.kb_id, .document, .sentence, .head, .tail, .relations, .inverse_relations, .imported} AS arc,
       head {.kb_id, .name} AS head, tail {.kb_id, .name} AS tail
