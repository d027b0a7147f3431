MATCH (e:Entity)
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL AND NOT e.type IN $passed_over
RETURN e.kb_id AS kb_id ORDER BY e.documents DESC, kb_id LIMIT $limit
