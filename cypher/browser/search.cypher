// Search names and text
// Up to 20 entities and 20 documents with these words in a row. `kbbuilder search` finds them in any order.
WITH "electric ferries" AS text
WITH toLower(text) AS text, replace(replace(text, '\\', ' '), '"', ' ') AS words
WITH text, '"' + words + '" "' + words + '\'s"' AS phrase
OPTIONAL CALL (text, phrase) {
  CALL db.index.fulltext.queryNodes('kb_names', phrase) YIELD node AS e
  WHERE e.kb_id IS NOT NULL AND text <> ''
  RETURN e.type AS kind, e {.name, id: e.kb_id} AS found ORDER BY e.documents DESC, e.kb_id LIMIT 20
  UNION ALL
  CALL db.index.fulltext.queryNodes('kb_texts', phrase) YIELD node AS d
  WHERE d.kb_id IS NOT NULL AND text <> ''
  WITH d LIMIT 20
  // The passage is around the first place with the words as you typed them, and else the document's opening.
  WITH d, CASE WHEN toLower(d.text) CONTAINS text THEN size(split(toLower(d.text), text)[0]) ELSE 0 END AS at
  RETURN 'document' AS kind, {document: d.id, passage: substring(d.text, CASE WHEN at > 100 THEN at - 100 ELSE 0 END, 250)} AS found
}
RETURN coalesce(kind, CASE text WHEN '' THEN 'Give some words.' ELSE 'Nothing has the words “' + text + '”.' END) AS about, found
