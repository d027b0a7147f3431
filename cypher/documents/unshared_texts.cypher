UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
WHERE d.parse IS NOT NULL AND d.also_in IS NULL
RETURN d.kb_id AS kb_id, d.text AS text
