UNWIND $ids AS id
RETURN id, COLLECT {
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(kb_id)
  WHERE a.kb_id STARTS WITH id
  RETURN [a.kb_id, a.pair_key IS NOT NULL, a.votes, a.phrase, a.inverse_phrase, a.refuted, a.step_from, a.step_to]
} AS arcs
