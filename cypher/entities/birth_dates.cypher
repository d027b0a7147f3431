// People whose believed birth dates clash, with the documents that give each date.
MATCH (c:KbClaim {relation: 'born_on', conflict: true})
MATCH (date:Entity {kb_id: c.tail})
RETURN c.head AS entity, date.value AS value,
       COLLECT { MATCH (v:KbEvidence) WHERE v.claim STARTS WITH c.kb_id AND v.believed AND v.origin = 'stated'
                 MATCH (d:Document {kb_id: left(v.kb_id, $id_length)})
                 RETURN DISTINCT d.id ORDER BY d.id } AS documents
ORDER BY entity, value
