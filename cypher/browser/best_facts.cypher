// The best facts
MATCH (head:Entity)-[fact]->(tail:Entity)
WHERE fact.kb_id IS NOT NULL AND fact.confidence IS NOT NULL
RETURN head, fact, tail
ORDER BY fact.support DESC, fact.confidence DESC LIMIT 100
