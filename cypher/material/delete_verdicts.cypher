UNWIND $ids AS id
MATCH (n:KbVerdict {kb_id: id}) USING INDEX SEEK n:KbVerdict(kb_id)
WITH n, properties(n) AS verdict
DELETE n
RETURN verdict
