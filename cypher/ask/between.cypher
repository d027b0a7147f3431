UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
WHERE c.believed AND PASSES(c)
RETURN c.kb_id, c.confidence, c.support, c.former, c.inferred, size(coalesce(c.periods, [])) > 0 AS dated, c.title, c.sentence
