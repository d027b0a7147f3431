UNWIND $sentence_keys AS key
MATCH (n:KbVerdict {sentence_key: key}) USING INDEX SEEK n:KbVerdict(sentence_key)
RETURN properties(n) AS verdict
ORDER BY n.kb_id
