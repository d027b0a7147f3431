// A row is the ids of two entities and their pair's first key.
UNWIND $pairs AS row
WITH row[0] AS pair, row[1] AS key
RETURN pair, COLLECT {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(pair_key)
  WHERE key <= a.pair_key < key + $ranks AND head.kb_id IN pair AND tail.kb_id IN pair
  WITH head, a, tail ORDER BY a.pair_key, right(a.kb_id, 12) LIMIT $limit
  RETURN [a.kb_id, head.kb_id, tail.kb_id, a.sentence, a.path, a.mentions]
} AS links
