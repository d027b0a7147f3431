// One document for each of these sentences that any holds.
UNWIND $keys AS key
CALL (key) {
  CALL db.index.fulltext.queryNodes('kb_document_sentences', key) YIELD node AS d
  WITH d WHERE d.kb_id IS NOT NULL
  RETURN d ORDER BY d.kb_id LIMIT 1
}
RETURN key, d.kb_id AS kb_id, d.chars AS chars
