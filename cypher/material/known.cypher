MATCH (n:KbKnown) USING INDEX SEEK n:KbKnown(kb_id)
WHERE n.kb_id > $after
RETURN properties(n) AS known
ORDER BY n.kb_id LIMIT $limit
