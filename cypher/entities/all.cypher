MATCH (e:Entity)
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
RETURN e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
ORDER BY e.kb_id
