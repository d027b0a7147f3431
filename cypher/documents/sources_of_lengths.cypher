// With no hint, because a dry run may read a graph of format 2, which lacks the index.
MATCH (d:Document)
WHERE d.chars IN $lengths AND d.source_key IS NOT NULL
RETURN DISTINCT d.source AS source
