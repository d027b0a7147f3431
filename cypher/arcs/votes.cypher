UNWIND $ids AS id
MATCH ()-[a:ARC {kb_id: id}]->() USING INDEX SEEK a:ARC(kb_id)
RETURN id, a.votes AS votes
