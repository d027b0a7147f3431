// Ids are hashes, so the first few claims are a random sample, and the last of their ids tells how many there are.
MATCH (c:KbClaim) USING INDEX SEEK c:KbClaim(kb_id)
WHERE c.kb_id > $after
WITH c ORDER BY c.kb_id LIMIT $limit
RETURN c.kb_id, c.head, c.relation, c.tail, c.believed, c.conflict, c.support
