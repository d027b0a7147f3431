MATCH (n:KbVerdict {source: $source})
DELETE n
