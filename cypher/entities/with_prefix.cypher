UNWIND $prefixes AS prefix
MATCH (e:Entity) USING INDEX SEEK e:Entity(kb_id)
WHERE e.kb_id STARTS WITH prefix AND e.unmentioned IS NULL
RETURN prefix, e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
