// People whose believed birth dates clash, with the documents that give each date.
MATCH (c:KbClaim {relation: 'born_on', conflict: true})
MATCH (date:Entity {kb_id: c.tail})
RETURN c.head AS entity, date.value AS value,
       COLLECT { MATCH (v:KbEvidence) WHERE v.claim STARTS WITH c.kb_id AND v.believed AND v.origin = 'stated'
                 RETURN DISTINCT v.document ORDER BY v.document } AS documents
ORDER BY entity, value
