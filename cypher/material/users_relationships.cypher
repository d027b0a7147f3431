// Relationships of the user's own, with the name of each end.
MATCH (head)-[r]->(tail)
WHERE type(r) = $type AND r.kb_id IS NULL
RETURN DISTINCT toStringOrNull(head[$property]) AS head, toStringOrNull(tail[$property]) AS tail
