// The sources, other than its own, that hold each document.
MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND d.also_in IS NOT NULL
UNWIND d.also_in AS source
RETURN d.kb_id AS kb_id, d.id AS id, source
