MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND (d.id IN $names OR d.url IN $names OR d.kb_id IN $names)
RETURN d.kb_id AS kb_id, d.id AS id, d.source AS source, d.url AS url
