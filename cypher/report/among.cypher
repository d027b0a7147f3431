// The facts that join these entities to each other.
UNWIND $ids AS id
MATCH (c:KbClaim {head: id}) USING INDEX SEEK c:KbClaim(head)
WHERE c.believed AND c.tail IN $ids
RETURN c.kb_id AS kb_id ORDER BY c.support DESC, c.confidence DESC, c.kb_id LIMIT $limit
