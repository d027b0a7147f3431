// Hits come best first, and are read only as far as the limit.
CALL db.index.fulltext.queryNodes('kb_texts', $query) YIELD node AS d, score
WHERE d.kb_id IS NOT NULL
WITH d, score LIMIT $limit
RETURN d.kb_id AS kb_id ORDER BY score DESC, kb_id
