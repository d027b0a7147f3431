// The best $each facts of each relation at each entity, straight off the indexes, as in facts/rank_about.cypher.
UNWIND $starts AS start
CALL (start) {
  UNWIND $forwards AS relation
  CALL (start, relation) {
    MATCH (c:KbClaim {head: start, relation: relation, believed: true})
    USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
    WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
    RETURN c ORDER BY c.head DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC
    LIMIT $each
  }
  RETURN c, c.tail AS other, true AS forwards
  UNION ALL
  UNWIND $backwards AS relation
  CALL (start, relation) {
    MATCH (c:KbClaim {tail: start, relation: relation, believed: true})
    USING INDEX SEEK c:KbClaim(tail, relation, believed, confidence, support, kb_id)
    WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
    RETURN c ORDER BY c.tail DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC
    LIMIT $each
  }
  RETURN c, c.head AS other, false AS forwards
}
MATCH (e:Entity {kb_id: other}) USING INDEX SEEK e:Entity(kb_id)
WHERE c.believed AND PASSES(c)
RETURN start, [e.kb_id, e.name, e.type, e.documents] AS entity, c.relation, forwards,
       c.kb_id, c.confidence, c.support, c.former, c.inferred, size(coalesce(c.periods, [])) > 0 AS dated, c.title, c.sentence
