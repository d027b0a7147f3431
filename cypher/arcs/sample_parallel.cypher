UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(pair_key)
  WHERE a.pair_key STARTS WITH key
  WITH head, a, tail ORDER BY a.pair_key LIMIT $limit
  RETURN [a.kb_id, head.kb_id, tail.kb_id, a.sentence, a.path, a.mentions]
} AS links
