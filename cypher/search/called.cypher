// The entities with $text as a whole name, alias or gazetteer id, in any case. $query finds those that hold its words.
CALL db.index.fulltext.queryNodes('kb_names', $query) YIELD node AS e
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
  AND any(name IN [e.name, e.external_id] + e.aliases WHERE toLower(name) = toLower($text))
RETURN e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
ORDER BY e.documents DESC, e.kb_id LIMIT $limit
