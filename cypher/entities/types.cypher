MATCH (e:Entity)
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
RETURN DISTINCT e.type AS type
