UNWIND $documents AS row
MATCH (d:Document {kb_id: row.kb_id}) USING INDEX SEEK d:Document(kb_id)
WHERE coalesce(d.sentence_keys, '') <> coalesce(row.keys, '')
SET d.sentence_keys = row.keys
