// An entity that the user has linked to waits for the end of the run, as a later batch may mention it again.
UNWIND $ids AS id
MATCH (e:Entity {kb_id: id}) USING INDEX SEEK e:Entity(kb_id)
SET e.unmentioned = true, e.forms = [], e.form_counts = []
WITH e WHERE NOT EXISTS { (e)--() }
DELETE e
