// A null test on the id of the arc would let the planner scan the whole index of arcs.
MATCH (e:Entity {unmentioned: true}) USING INDEX SEEK e:Entity(unmentioned)
WHERE e.kb_id IS NOT NULL AND NOT EXISTS { (e)-[a:ARC]-() WHERE size(a.kb_id) > 0 }
REMOVE e.kb_id, e.unmentioned, e.forms, e.form_counts, e.name_key, e.documents
WITH e WHERE NOT EXISTS { (e)--() }
DELETE e
