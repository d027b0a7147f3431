MATCH (n:KbVerdict)
RETURN properties(n) AS verdict
ORDER BY n.kb_id
