// Ids are hashes, so the first few are a random sample that does not depend on the order of ingestion.
MATCH (d:Document) USING INDEX SEEK d:Document(kb_id)
WHERE d.kb_id > $after
RETURN d.kb_id AS kb_id, d.chars AS chars ORDER BY d.kb_id LIMIT $limit
