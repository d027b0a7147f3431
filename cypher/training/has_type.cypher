MATCH (e:Entity)
WHERE e.kb_id IS NOT NULL AND e.type = $type
RETURN e.kb_id AS kb_id LIMIT 1
