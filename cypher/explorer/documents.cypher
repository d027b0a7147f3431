MATCH (d:Document) USING INDEX SEEK d:Document(kb_id)
WHERE d.kb_id > $after AND d.version <> $removed
WITH d ORDER BY d.kb_id LIMIT $limit
RETURN d {.kb_id, .id, .title, .date, .url, .chars, .revision} AS document
