UNWIND $ids AS id
MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(kb_id)
WHERE a.kb_id STARTS WITH id
RETURN DISTINCT head.kb_id AS head, tail.kb_id AS tail
