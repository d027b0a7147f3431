UNWIND $documents AS row
MATCH (d:Document {kb_id: row.kb_id}) USING INDEX SEEK d:Document(kb_id)
SET d += row
