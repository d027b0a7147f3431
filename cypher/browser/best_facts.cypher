// The best-known entities
// The four entities with the most kinds of current fact, and the best six facts of each.
MATCH (c:KbClaim {believed: true, former: false})
WITH c.head AS id, count(DISTINCT c.relation) AS kinds, sum(c.support) AS support
ORDER BY kinds DESC, support DESC, id LIMIT 4
MATCH (entity:Entity {kb_id: id})
CALL (entity) {
  MATCH (entity)-[fact {former: false}]-()
  WHERE fact.kb_id IS NOT NULL
  RETURN fact ORDER BY fact.support DESC, fact.confidence DESC, fact.kb_id LIMIT 6
}
RETURN DISTINCT startNode(fact) AS head, fact, endNode(fact) AS tail,
       CASE WHEN fact.inferred THEN {inferred_from: fact.path} WHEN fact.imported AND fact.sentence IS NULL THEN {imported: true}
            ELSE fact {.sentence, .document} END AS source
