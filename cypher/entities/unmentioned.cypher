MATCH (e:Entity {unmentioned: true}) USING INDEX SEEK e:Entity(unmentioned)
WHERE e.kb_id IS NOT NULL
RETURN e.kb_id AS kb_id LIMIT 1
