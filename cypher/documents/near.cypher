CALL () {
  MATCH (d:Document) USING INDEX SEEK d:Document(place_key)
  WHERE d.place_key STARTS WITH $below
  RETURN d
  UNION
  UNWIND $around AS key
  MATCH (d:Document {place_key: key}) USING INDEX SEEK d:Document(place_key)
  RETURN d
}
WITH d WHERE d.kb_id IS NOT NULL
RETURN d {.kb_id, .id, .url, .source, .also_in, .links} AS document
