// Where a head has one value at a time, its current facts are rivals. Two are not if one sentence gives both
// ("born in Lyon, France") or if one date is part of the other. Returns the claims whose mark changed.
UNWIND $groups AS group
MATCH (c:KbClaim {head: group[0]}) USING INDEX SEEK c:KbClaim(head)
WHERE c.relation = group[1] AND c.believed
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
WITH group, collect({claim: c, value: tail.value, open: c.single_value AND NOT c.former, sentences: COLLECT {
  MATCH (v:KbEvidence {claim: c.kb_id}) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.believed AND v.origin = 'stated'
  RETURN DISTINCT v.sentence_key AS sentence ORDER BY sentence LIMIT 100
}}) AS facts
UNWIND facts AS one
WITH one.claim AS c, one.open AND any(other IN facts WHERE other.open AND other.claim <> one.claim
  AND NOT coalesce(one.value STARTS WITH other.value OR other.value STARTS WITH one.value, false)
  AND none(sentence IN one.sentences WHERE sentence IN other.sentences)) AS conflict
WHERE c.conflict <> conflict
SET c.conflict = conflict
RETURN c.kb_id AS kb_id, c.relation AS relation
