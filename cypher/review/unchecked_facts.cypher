// Believed facts that a sentence states and nobody has vouched for, in the order of their ids, which is a random one.
// $reach has, for each relation, the last id that its audit has got to.
MATCH (c:KbClaim {believed: true})
WHERE c.relation IN keys($reach) AND c.sentence IS NOT NULL AND NOT c.imported AND NOT c.kb_id IN $audited
  AND CASE WHEN c.confidence < 1 THEN true ELSE NOT EXISTS {
    UNWIND c.witnesses AS witness
    MATCH (v:KbEvidence {kb_id: witness}) WHERE v.verdict
  } END
WITH c.relation AS relation, c.kb_id AS id ORDER BY id
RETURN relation, count(*) AS facts, count(CASE WHEN id < $reach[relation] THEN 1 END) AS passed_over,
       collect(id)[..$limit] AS first
