// One step of a skip scan over the distinct stamps, of which there are few however many documents there are.
MATCH (d:Document) USING INDEX SEEK d:Document(stamp)
WHERE d.stamp > $after AND d.kb_id IS NOT NULL
RETURN d.stamp AS stamp ORDER BY d.stamp LIMIT 1
