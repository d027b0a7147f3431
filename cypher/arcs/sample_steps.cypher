UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (first)-[a:ARC]->(second) USING INDEX SEEK a:ARC(step_from)
  WHERE a.step_from STARTS WITH key AND a.refuted IS NULL
  WITH first, a, second ORDER BY a.step_from LIMIT $limit
  RETURN [a.kb_id, first.kb_id, second.kb_id, a.step]
} AS steps
