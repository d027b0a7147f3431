UNWIND $documents AS row
MATCH (d:Document {kb_id: row.kb_id}) USING INDEX d:Document(kb_id)
SET d += row
