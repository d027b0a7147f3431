MATCH (n:KbVerdict {audited_models: $models})
RETURN properties(n) AS verdict
