UNWIND $rows AS row
CREATE (n:KbVerdict)
SET n = row
