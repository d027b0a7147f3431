// Where the same relation leads from each of these values: an owner's own owners.
UNWIND $values AS value
MATCH (c:KbClaim {head: value[0], relation: value[1], believed: true})
USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
RETURN c.head AS head, c.relation AS relation, c.tail AS tail
