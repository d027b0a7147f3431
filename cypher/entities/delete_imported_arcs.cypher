UNWIND $ids AS id
MATCH (e:Entity {kb_id: id})-[a:ARC]-() USING INDEX SEEK e:Entity(kb_id)
WHERE a.imported AND size(a.kb_id) > 0
WITH DISTINCT a, a.kb_id AS arc
DELETE a
RETURN arc
