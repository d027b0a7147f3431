MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND d.source STARTS WITH $prefix
RETURN d.kb_id AS kb_id, d.id AS id, d.source AS source, d.url AS url
