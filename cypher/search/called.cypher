// The entities with $text as a whole name, alias, surname or gazetteer id, in any case. $query finds its words.
CALL db.index.fulltext.queryNodes('kb_names', $query) YIELD node AS e
WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
  AND (any(name IN [e.name, e.external_id] + e.aliases WHERE toLower(name) = toLower($text))
       OR (e.type = 'PERSON' AND toLower(e.name) ENDS WITH ' ' + toLower($text)))
RETURN e {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} AS entity
ORDER BY e.documents DESC, e.kb_id LIMIT $limit
