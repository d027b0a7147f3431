UNWIND $arcs AS row
MATCH ()-[a:ARC {kb_id: row[0]}]->() USING INDEX SEEK a:ARC(kb_id)
SET a.refuted = row[1]
