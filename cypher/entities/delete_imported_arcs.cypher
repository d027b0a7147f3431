UNWIND $ids AS id
MATCH (e:Entity {kb_id: id})-[a:ARC]-() USING INDEX SEEK e:Entity(kb_id)
WHERE a.kb_id IS NOT NULL AND a.imported
WITH DISTINCT a, a.kb_id AS arc
DELETE a
RETURN arc
