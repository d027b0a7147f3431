MATCH (n:KbVerdict) USING INDEX SEEK n:KbVerdict(kb_id)
WHERE n.kb_id > ''
WITH n ORDER BY n.kb_id LIMIT $limit
WITH n WHERE n.relation IN $relations
RETURN properties(n) AS verdict
