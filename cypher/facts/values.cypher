// The believed values that each entity has for a relation. For a symmetric one it can be at either end.
UNWIND $groups AS group
CALL (group) {
  MATCH (c:KbClaim {head: group[0]}) USING INDEX SEEK c:KbClaim(head)
  WHERE c.relation = group[1] AND c.believed
  RETURN c, c.tail AS other
  UNION ALL
  WITH group WHERE group[2]
  MATCH (c:KbClaim {tail: group[0]}) USING INDEX SEEK c:KbClaim(tail)
  WHERE c.relation = group[1] AND c.believed
  RETURN c, c.head AS other
}
MATCH (e:Entity {kb_id: other}) USING INDEX SEEK e:Entity(kb_id)
RETURN group, c.kb_id AS claim, other, e.value AS date, c.single_value AND NOT c.former AS current,
       c.conflict AS conflict, COLLECT {
  MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.claim STARTS WITH c.kb_id AND v.believed AND v.origin = 'stated'
  WITH v ORDER BY v.claim LIMIT 100
  RETURN substring(v.claim, size(c.kb_id))
} AS sentences
