MATCH (n:KbVerdict) USING INDEX SEEK n:KbVerdict(kb_id)
WHERE n.kb_id >= $first AND n.source = $source
RETURN properties(n) ORDER BY n.kb_id LIMIT $limit
