UNWIND $entities AS row
MERGE (e:Entity {kb_id: row.kb_id})
SET e += row
