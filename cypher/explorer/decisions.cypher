// Those about entities.
MATCH (n:KbDecision) USING INDEX SEEK n:KbDecision(kb_id)
WHERE n.kb_id > $after AND n.relation IS NULL
RETURN properties(n) ORDER BY n.kb_id LIMIT $limit
