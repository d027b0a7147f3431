WITH toLower($text) AS text
MATCH (e:Entity)
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
WITH e, text, [name IN [e.name, coalesce(e.external_id, e.name)] + e.aliases | toLower(name)] AS names
WHERE text IN names OR (NOT $whole AND any(name IN names WHERE name CONTAINS text))
RETURN e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
ORDER BY text IN names DESC, e.documents DESC, e.kb_id LIMIT $limit
