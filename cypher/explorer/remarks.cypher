// The next arcs that leave an entity and the next that reach it, in the order of their hashes.
CALL () {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(head_key)
  WHERE a.head_key > $key + $after AND a.head_key < $key + 'g'
  RETURN head, a, tail, a.head_key AS key ORDER BY a.head_key LIMIT $limit
  UNION ALL
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(tail_key)
  WHERE a.tail_key > $key + $after AND a.tail_key < $key + 'g'
  RETURN head, a, tail, a.tail_key AS key ORDER BY a.tail_key LIMIT $limit
}
WITH * ORDER BY key LIMIT $limit
MATCH (d:Document {kb_id: left(a.kb_id, $id_length)}) USING INDEX SEEK d:Document(kb_id)
RETURN substring(key, size($key)) AS rank, head.kb_id AS first, head.name AS first_name, tail.name AS second_name,
       a {.sentence, .mentions, .head, .tail, .relations, .inverse_relations, .phrase, .inverse_phrase} AS arc,
       d {.kb_id, .id, .title, .date, .url} AS document
ORDER BY rank
