CALL db.index.fulltext.queryNodes('kb_names', $query) YIELD node AS e
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
RETURN e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
ORDER BY e.documents DESC, e.kb_id LIMIT $limit
