MATCH (n:KbVerdict)
WHERE any(text IN $texts WHERE text CONTAINS n.sentence)
RETURN properties(n) AS verdict
