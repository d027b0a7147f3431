UNWIND $name_keys AS name_key
MATCH (e:Entity {name_key: name_key}) USING INDEX SEEK e:Entity(name_key)
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
RETURN name_key, e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
