UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
RETURN id ORDER BY c.confidence DESC, c.support DESC, id DESC LIMIT $limit
