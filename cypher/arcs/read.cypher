UNWIND $ids AS id
RETURN id, COLLECT {
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(kb_id)
  WHERE a.kb_id STARTS WITH id
  RETURN [a.kb_id, a.head[0], a.head[1], a.tail[0], a.tail[1], a.votes, a.phrase, a.inverse_phrase, a.refuted]
} AS arcs
