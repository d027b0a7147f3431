UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
WHERE d.version <> $removed
RETURN d {.kb_id, .id, .title, .date, .url, .chars, .revision} AS document
