// The claims of each relation that have this head, counted up to $limit. graph/explorer.py adapts it to other lists.
UNWIND $relations AS relation
CALL (relation) {
  MATCH (c:KbClaim {head: $entity, relation: relation, believed: $believed})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
  WITH c LIMIT $limit
  RETURN count(c) AS claims
}
WITH relation, claims WHERE claims > 0
RETURN relation, claims
