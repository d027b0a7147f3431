// An entity that still has relationships waits for the end of the run: they may be arcs that are yet to be deleted,
// and if they are the user's, a later batch may mention it again.
UNWIND $ids AS id
MATCH (e:Entity {kb_id: id}) USING INDEX SEEK e:Entity(kb_id)
SET e.unmentioned = true, e.forms = [], e.form_counts = []
WITH e WHERE NOT EXISTS { (e)--() }
DELETE e
