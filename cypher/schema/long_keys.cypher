// The next arcs in the order of their ids, with their keys if those are still strings.
MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(kb_id)
WHERE a.kb_id > $after
WITH a ORDER BY a.kb_id LIMIT $limit
RETURN a.kb_id AS kb_id, CASE WHEN a.pair_key IS :: STRING NOT NULL THEN [a.head_key, a.tail_key, a.pair_key] END AS keys
