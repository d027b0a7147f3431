MATCH (d:Document)-[m:MENTIONS]->(e:Entity {kb_id: $entity}) USING INDEX SEEK e:Entity(kb_id)
WHERE m.kb_id IS NOT NULL
RETURN d.kb_id AS kb_id, d.id AS id, d.source AS source, d.url AS url
ORDER BY id, kb_id
