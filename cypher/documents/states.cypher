UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN d.kb_id AS kb_id, d.version AS version, d.revision AS revision, d.stamp AS stamp,
       d.arcs AS arcs, d.progress AS progress
