// The documents that several sources hold, or that a symbolic link leads to.
MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND (d.also_in IS NOT NULL OR size(d.links) > 0)
RETURN d {.kb_id, .id, .url, .source, .also_in, .links} AS document
