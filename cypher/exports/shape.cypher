// What one relation joins, from a sample of its facts. FACT is replaced by a checked name.
MATCH (head:Entity)-[f:FACT]->(tail:Entity)
WHERE f.kb_id IS NOT NULL
WITH head, f, tail LIMIT $sample
WITH head, f, tail ORDER BY f.inferred, f.confidence DESC, f.kb_id
RETURN collect(DISTINCT head.type) AS heads, collect(DISTINCT tail.type) AS tails,
       collect(head.name)[0] AS head, collect(tail.name)[0] AS tail
