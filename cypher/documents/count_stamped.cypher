UNWIND $stamps AS stamp
MATCH (d:Document {stamp: stamp}) USING INDEX SEEK d:Document(stamp)
WHERE d.kb_id IS NOT NULL
RETURN count(d) AS documents
