MATCH (n:KbVerdict {source: $source})
RETURN properties(n) AS verdict
ORDER BY n.kb_id
