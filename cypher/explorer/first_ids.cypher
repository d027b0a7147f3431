// How many of the first $limit documents and entities there are, and the last id of each.
CALL () {
  MATCH (d:Document) USING INDEX SEEK d:Document(kb_id)
  WHERE d.kb_id > ''
  WITH d.kb_id AS id ORDER BY id LIMIT $limit
  RETURN [count(id), max(id)] AS documents
}
CALL () {
  MATCH (e:Entity) USING INDEX SEEK e:Entity(kb_id)
  WHERE e.kb_id > ''
  WITH e.kb_id AS id ORDER BY id LIMIT $limit
  RETURN [count(id), max(id)] AS entities
}
RETURN documents, entities
