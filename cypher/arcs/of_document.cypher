MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(kb_id)
WHERE a.kb_id STARTS WITH $id
RETURN a.kb_id AS kb_id LIMIT $limit
