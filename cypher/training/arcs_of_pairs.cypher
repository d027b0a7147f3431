UNWIND $keys AS key
CALL (key) {
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(pair_key)
  WHERE a.pair_key STARTS WITH key
  RETURN a ORDER BY a.pair_key LIMIT $limit
}
RETURN a.kb_id AS kb_id
