// An arc's mirror image, which is implied and not stored: the same sentence, with the arguments swapped.
MATCH (tail)-[a:ARC {kb_id: $arc}]->(head) USING INDEX SEEK a:ARC(kb_id)
RETURN a {.kb_id, .document, .sentence, head: a.tail, tail: a.head, relations: a.inverse_relations,
          inverse_relations: a.relations, .imported, mirrored: true} AS arc,
       head {.kb_id, .name} AS head, tail {.kb_id, .name} AS tail
