UNWIND $arcs AS row
MATCH ()-[a:ARC {kb_id: row.kb_id}]->() USING INDEX SEEK a:ARC(kb_id)
SET a.votes = row.votes, a.relations = row.relations, a.inverse_relations = row.inverse_relations,
  a.phrase = row.phrase, a.inverse_phrase = row.inverse_phrase
