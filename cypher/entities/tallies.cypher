UNWIND $ids AS id
MATCH (e:Entity {kb_id: id}) USING INDEX SEEK e:Entity(kb_id)
RETURN id, e.forms AS forms, e.form_counts AS counts
