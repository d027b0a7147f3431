UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN d {.kb_id, .version, .source, .also_in, .links, .rivals, .partly_unread, .metadata_json, .other_metadata} AS document
