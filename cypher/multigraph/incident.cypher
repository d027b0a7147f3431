// The arcs that touch each entity, as they are stored. With $relation, only those labelled so in either direction.
// A null test on the id of the arc would let the planner scan the whole index of arcs.
UNWIND $entities AS id
MATCH (e:Entity {kb_id: id})-[a:ARC]-() USING INDEX SEEK e:Entity(kb_id)
WHERE size(a.kb_id) > 0 AND ($relation IS NULL OR $relation IN a.relations OR $relation IN a.inverse_relations)
WITH DISTINCT a, startNode(a) AS head, endNode(a) AS tail
RETURN a {.kb_id, .document, .sentence, .head, .tail, .relations, .inverse_relations, .imported} AS arc,
       head {.kb_id, .name} AS head, tail {.kb_id, .name} AS tail
ORDER BY arc.kb_id
