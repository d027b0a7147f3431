// In the order in which Neo4j keeps them: any other would read them all.
MATCH (e:Entity {kb_id: $entity}) USING INDEX SEEK e:Entity(kb_id)
MATCH (d:Document)-[m:MENTIONS]->(e)
WHERE size(m.kb_id) > 0
WITH d SKIP $skip LIMIT $limit
RETURN d {.kb_id, .id, .title, .date, .url, .chars, .revision} AS document
