// For a dry run, which reads a graph that has no place keys yet.
MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND (d.source STARTS WITH $below OR d.source IN $around OR d.also_in IS NOT NULL)
RETURN d {.kb_id, .id, .url, .source, .also_in, .links} AS document
