MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND d.chars IN $lengths
RETURN d.kb_id AS kb_id
