UNWIND $source_keys AS key
MATCH (d:Document {source_key: key}) USING INDEX SEEK d:Document(source_key)
WHERE d.kb_id IS NOT NULL
RETURN d.kb_id AS kb_id, d.id AS id, d.source AS source, d.url AS url
