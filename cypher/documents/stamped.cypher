UNWIND $stamps AS stamp
MATCH (d:Document {stamp: stamp}) USING INDEX SEEK d:Document(stamp)
WHERE d.kb_id IS NOT NULL
RETURN d.kb_id AS kb_id, d.chars AS chars LIMIT $limit
