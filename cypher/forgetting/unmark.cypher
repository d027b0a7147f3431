UNWIND $ids AS id
MATCH (n:KbVerdict {kb_id: id}) USING INDEX SEEK n:KbVerdict(kb_id)
WHERE n.outlived IS NOT NULL
REMOVE n.outlived
