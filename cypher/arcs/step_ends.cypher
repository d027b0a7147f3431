UNWIND $prefixes AS prefix
MATCH (first)-[a:ARC]->(second) USING INDEX SEEK a:ARC(kb_id)
WHERE a.kb_id STARTS WITH prefix AND a.step IS NOT NULL
RETURN DISTINCT first.kb_id AS first, second.kb_id AS second
