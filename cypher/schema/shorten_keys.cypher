// Another command may have finished this migration, and have written the arc anew.
UNWIND $arcs AS row
MATCH ()-[a:ARC {kb_id: row[0]}]->() USING INDEX SEEK a:ARC(kb_id)
WHERE a.pair_key IS :: STRING NOT NULL
SET a.head_key = row[1], a.tail_key = row[2], a.pair_key = row[3]
