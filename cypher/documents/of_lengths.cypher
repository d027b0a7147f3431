// With no hint, because a dry run may read a graph of format 2, which lacks the index of lengths.
MATCH (d:Document)
WHERE d.chars IN $lengths AND d.source_key IN $source_keys
RETURN d.kb_id AS kb_id, d.id AS id, d.source AS source, d.url AS url
