// What a graph that does not name its settings shows of them. Tags give entities external ids too.
RETURN COLLECT { MATCH (c:KbClaim) RETURN DISTINCT c.relation } AS relations,
       head(COLLECT { MATCH (c:KbClaim {believed: true}) RETURN min(c.confidence) }) AS least_confidence,
       EXISTS { (e:Entity) WHERE e.kb_id IS NOT NULL AND e.external_id IS NOT NULL }
         AND NOT EXISTS { (d:Document) WHERE d.kb_id IS NOT NULL AND d.tags IS NOT NULL } AS gazetteer
