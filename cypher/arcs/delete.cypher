UNWIND $prefixes AS prefix
MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(kb_id)
WHERE a.kb_id STARTS WITH prefix
DELETE a
