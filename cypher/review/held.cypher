// One document for each of these sentences that any holds which is not gone.
UNWIND $keys AS key
CALL (key) {
  CALL db.index.fulltext.queryNodes('kb_document_sentences', key) YIELD node AS d
  WITH d WHERE d.kb_id IS NOT NULL AND NOT d.kb_id IN $gone
  RETURN d ORDER BY d.kb_id LIMIT 1
}
RETURN key, d.kb_id AS kb_id, d.chars AS chars, d.id AS id
