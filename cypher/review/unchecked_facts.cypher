// Believed facts that a sentence states and nobody has vouched for, in the order of their ids, which is a random one.
MATCH (c:KbClaim {believed: true})
WHERE c.relation IN $relations AND c.sentence IS NOT NULL AND NOT c.imported
WITH c, COLLECT {
  UNWIND c.witnesses AS witness
  MATCH (v:KbEvidence {kb_id: witness})
  WHERE v.origin = 'stated' AND v.believed
  RETURN v ORDER BY v.verdict IS NULL, v.confidence DESC, v.kb_id LIMIT 1
}[0] AS best
WHERE best.verdict IS NULL
WITH c.relation AS relation, [c.kb_id, best.arc, best.head[0] > best.tail[0]] AS fact ORDER BY fact[0]
RETURN relation, count(*) AS count, collect(fact)[..$limit] AS facts
