// A row is an entity's id and its first key.
UNWIND $entities AS row
WITH row[0] AS id, row[1] AS key
RETURN id, COLLECT {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(head_key)
  WHERE key <= a.head_key < key + $ranks AND head.kb_id = id
  WITH head, a, tail ORDER BY a.head_key, right(a.kb_id, 12) LIMIT $limit
  RETURN [a.kb_id, head.kb_id, tail.kb_id, a.sentence, a.path, a.mentions]
} + COLLECT {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(tail_key)
  WHERE key <= a.tail_key < key + $ranks AND tail.kb_id = id
  WITH head, a, tail ORDER BY a.tail_key, right(a.kb_id, 12) LIMIT $limit
  RETURN [a.kb_id, head.kb_id, tail.kb_id, a.sentence, a.path, a.mentions]
} AS links
