UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN properties(d) AS document
