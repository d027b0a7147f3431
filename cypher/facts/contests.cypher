// The believed claims that have an entity at one end, or at either, each with the value of the date at its other end.
UNWIND range(0, size($contests) - 1) AS place
WITH place, $contests[place] AS contest
CALL (contest) {
  WITH contest WHERE 'head' IN contest.ends
  MATCH (c:KbClaim {head: contest.entity, relation: contest.relation, believed: true})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
  RETURN c, c.tail AS other
  UNION ALL
  WITH contest WHERE 'tail' IN contest.ends
  MATCH (c:KbClaim {tail: contest.entity, relation: contest.relation, believed: true})
  USING INDEX SEEK c:KbClaim(tail, relation, believed, confidence, support, kb_id)
  WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
    AND (contest.post IS NULL OR c.post = contest.post)
  RETURN c, c.head AS other
}
OPTIONAL MATCH (e:Entity {kb_id: other}) USING INDEX SEEK e:Entity(kb_id)
RETURN place, properties(c) AS claim, e.value AS date
