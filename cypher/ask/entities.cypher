// A name comes with the query that finds its words. A surname can be that of thousands, so only the first are weighed.
UNWIND $prefixes AS prefix
CALL (prefix) {
  MATCH (e:Entity) USING INDEX SEEK e:Entity(kb_id)
  WHERE e.kb_id STARTS WITH prefix AND e.unmentioned IS NULL
  WITH e ORDER BY e.kb_id LIMIT 100
  RETURN e ORDER BY e.documents DESC, e.kb_id LIMIT 4
}
RETURN prefix AS key, false AS partial, [e.kb_id, e.name, e.type, e.documents] AS entity
UNION ALL
UNWIND $names AS name
CALL (name) {
  CALL db.index.fulltext.queryNodes('kb_names', name[1], {limit: 50}) YIELD node AS e
  WHERE e.kb_id IS NOT NULL AND e.unmentioned IS NULL
  WITH e, toLower(name[0]) AS text
  WITH e, text, any(own IN [e.name] + e.aliases WHERE toLower(own) = text)
                OR (e.type = 'PERSON' AND toLower(e.name) ENDS WITH ' ' + text) AS whole
  WHERE whole OR (e.type <> 'PERSON' AND toLower(e.name) STARTS WITH text + ' ')
  RETURN e, whole ORDER BY whole DESC, e.documents DESC, e.kb_id LIMIT 4
}
RETURN name[0] AS key, NOT whole AS partial, [e.kb_id, e.name, e.type, e.documents] AS entity
