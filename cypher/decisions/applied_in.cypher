MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND $id IN d.decisions
RETURN d.kb_id AS kb_id
