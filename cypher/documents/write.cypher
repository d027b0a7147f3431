UNWIND $documents AS row
MERGE (d:Document {kb_id: row.kb_id})
SET d += row.properties
WITH d, row
UNWIND row.mentions AS mention
MATCH (e:Entity {kb_id: mention.entity}) USING INDEX SEEK e:Entity(kb_id)
CREATE (d)-[:MENTIONS {kb_id: mention.kb_id, forms: mention.forms}]->(e)
