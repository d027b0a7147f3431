// Arcs that touch each entity, by their sampling keys: the first few from a starting point, and from the beginning.
// A range is an entity's id and [from, to) among its keys. Imported arcs have no keys.
UNWIND range(0, size($ranges) - 1) AS place
WITH place, $ranges[place][0] AS id, $ranges[place][1] AS from, $ranges[place][2] AS to
CALL (id, from, to) {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(head_key)
  WHERE from <= a.head_key < to AND head.kb_id = id AND size(a.kb_id) > 0
  RETURN head, a, tail, a.head_key AS key ORDER BY a.head_key, right(a.kb_id, 12) LIMIT $limit
  UNION ALL
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(tail_key)
  WHERE from <= a.tail_key < to AND tail.kb_id = id AND size(a.kb_id) > 0
  RETURN head, a, tail, a.tail_key AS key ORDER BY a.tail_key, right(a.kb_id, 12) LIMIT $limit
}
RETURN place, [key, right(a.kb_id, 12)] AS rank,
       a {.kb_id, .document, .sentence, .head, .tail, .relations, .inverse_relations, .imported} AS arc,
       head {.kb_id, .name} AS head, tail {.kb_id, .name} AS tail
