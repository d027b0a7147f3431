MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND d.fully_tagged
RETURN d.kb_id AS kb_id, d.version AS version, d.chars AS chars ORDER BY d.kb_id LIMIT $limit
