// For a step from a parent to its own parent: the claims of the units that are said to belong to both.
UNWIND $steps AS step
MATCH (v:KbClaim {tail: step[0], relation: step[1], believed: true})
USING INDEX SEEK v:KbClaim(tail, relation, believed, confidence, support, kb_id)
WHERE v.confidence IS NOT NULL AND v.support IS NOT NULL AND v.kb_id IS NOT NULL
CALL (v, step) {
  MATCH (c:KbClaim {head: v.head, relation: step[1], believed: true})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL AND c.tail = step[2]
  RETURN c
}
RETURN DISTINCT properties(c) AS claim
