// The heads and tails that a relation's labels join, best first. An inferred fact labels no arc.
MATCH (c:KbClaim {relation: $relation, believed: true})
USING INDEX SEEK c:KbClaim(relation, believed, confidence, support, kb_id)
WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL AND NOT c.inferred
WITH c ORDER BY c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $limit
RETURN c.head AS head, c.tail AS tail
