// Each search is some keys of sentences, which are hexadecimal, with spaces between.
UNWIND $searches AS search
CALL db.index.fulltext.queryNodes('kb_document_sentences', search) YIELD node AS d
WITH DISTINCT d WHERE d.kb_id IS NOT NULL
RETURN d.kb_id AS kb_id, d.chars AS chars
