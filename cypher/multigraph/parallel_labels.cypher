// For each [key of a pair, head]: whether each of a sample of the pair's arcs states $relation from that head.
UNWIND $pairs AS pair
RETURN COLLECT {
  MATCH (first)-[a:ARC]->() USING INDEX SEEK a:ARC(pair_key)
  WHERE a.pair_key STARTS WITH pair[0] AND size(a.kb_id) > 0
  WITH a, first.kb_id = pair[1] AS forwards ORDER BY a.pair_key LIMIT $limit
  RETURN ((forwards OR $symmetric) AND $relation IN coalesce(a.relations, []))
      OR ((NOT forwards OR $symmetric) AND $relation IN coalesce(a.inverse_relations, []))
} AS states
