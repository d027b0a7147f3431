UNWIND $rows AS row
MATCH (n:KbVerdict {kb_id: row.kb_id}) USING INDEX SEEK n:KbVerdict(kb_id)
SET n.outlived = [mark IN coalesce(n.outlived, []) WHERE NOT mark IN row.marks] + row.marks
