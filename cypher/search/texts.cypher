UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN d {.kb_id, .id, .source, .text, .title, .date, .url, pages: coalesce(d.pages, [])} AS document
