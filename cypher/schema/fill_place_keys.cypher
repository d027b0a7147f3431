// The root folder is right for any shared document. The next run that reads it sets a nearer one.
MATCH (d:Document) USING INDEX SEEK d:Document(kb_id)
WHERE d.kb_id > $after
WITH d ORDER BY d.kb_id LIMIT 10000
SET d.place_key = coalesce(d.place_key, CASE
  WHEN d.also_in IS NOT NULL THEN $top
  WHEN d.source STARTS WITH $top THEN left(d.source, $chars)
END)
RETURN max(d.kb_id) AS last
