// The facts, such as a death, that each entity has of a relation, with the date by which each had happened.
UNWIND $keys AS key
MATCH (c:KbClaim {head: key[0], relation: key[1], believed: true})
USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL AND NOT c.inferred
OPTIONAL MATCH (e:Entity {kb_id: c.tail}) USING INDEX SEEK e:Entity(kb_id)
RETURN key, c.kb_id AS kb_id, coalesce(e.value, c.valid_from, c.first_reported) AS by, c.support AS support
