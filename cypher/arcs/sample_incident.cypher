UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(head_key)
  WHERE a.head_key STARTS WITH key
  WITH head, a, tail ORDER BY a.head_key LIMIT $limit
  RETURN [a.kb_id, head.kb_id, tail.kb_id, a.sentence, a.path, a.mentions]
} + COLLECT {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(tail_key)
  WHERE a.tail_key STARTS WITH key
  WITH head, a, tail ORDER BY a.tail_key LIMIT $limit
  RETURN [a.kb_id, head.kb_id, tail.kb_id, a.sentence, a.path, a.mentions]
} AS links
