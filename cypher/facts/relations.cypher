// The next relations that have claims. Each is one step along the index, however many claims it has.
RETURN reduce(found = [$after], step IN range(1, $limit) | found + COLLECT {
  MATCH (c:KbClaim) USING INDEX SEEK c:KbClaim(relation, believed, confidence, support, kb_id)
  WHERE c.relation > found[step - 1] AND c.believed IS NOT NULL
    AND c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
  RETURN c.relation ORDER BY c.relation LIMIT 1
})[1..] AS relations
