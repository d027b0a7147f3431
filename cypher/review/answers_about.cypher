MATCH (n:KbVerdict {source: $review})
WHERE n.document IN $documents
RETURN properties(n) AS verdict
