// For each [[head, tail], first key of the pair]: whether each of a sample of its arcs states $relation from that head.
UNWIND $pairs AS row
WITH row[0] AS pair, row[1] AS key
RETURN COLLECT {
  MATCH (first)-[a:ARC]->(second) USING INDEX SEEK a:ARC(pair_key)
  WHERE key <= a.pair_key < key + $ranks AND first.kb_id IN pair AND second.kb_id IN pair AND size(a.kb_id) > 0
  WITH a, first.kb_id = pair[0] AS forwards ORDER BY a.pair_key, right(a.kb_id, 12) LIMIT $limit
  RETURN ((forwards OR $symmetric) AND $relation IN coalesce(a.relations, []))
      OR ((NOT forwards OR $symmetric) AND $relation IN coalesce(a.inverse_relations, []))
} AS states
