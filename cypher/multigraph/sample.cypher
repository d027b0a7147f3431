// Arcs that touch each entity, by their sampling keys: the first few from a starting point, and from the beginning.
// A range is [from, to), within the keys of one entity. Imported arcs have no keys.
UNWIND $ranges AS range
CALL (range) {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(head_key)
  WHERE range[0] <= a.head_key < range[1] AND size(a.kb_id) > 0
  RETURN head, a, tail, a.head_key AS key ORDER BY a.head_key LIMIT $limit
  UNION ALL
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(tail_key)
  WHERE range[0] <= a.tail_key < range[1] AND size(a.kb_id) > 0
  RETURN head, a, tail, a.tail_key AS key ORDER BY a.tail_key LIMIT $limit
}
RETURN range[0] AS start, key,
       a {.kb_id, .document, .sentence, .head, .tail, .relations, .inverse_relations, .imported} AS arc,
       head {.kb_id, .name} AS head, tail {.kb_id, .name} AS tail
