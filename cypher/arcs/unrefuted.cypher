UNWIND $ids AS id
MATCH (head)-[a:ARC {kb_id: id}]->(tail) USING INDEX SEEK a:ARC(kb_id)
WHERE a.refuted IS NULL
RETURN id, head.kb_id AS head, tail.kb_id AS tail
