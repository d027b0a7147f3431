UNWIND $ids AS id
MATCH (d:Document {kb_id: id})-[m:MENTIONS]->(e:Entity) USING INDEX SEEK d:Document(kb_id)
WHERE m.kb_id IS NOT NULL
WITH m, e.kb_id AS entity, m.forms AS forms
DELETE m
RETURN entity, forms
