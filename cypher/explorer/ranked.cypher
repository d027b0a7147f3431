// The claims of each relation that have this head, and rank after a given one. graph/explorer.py adapts it to other lists.
// Each branch is one seek in the index, so a late page costs what the first does, however many claims tie.
UNWIND $relations AS relation
CALL (relation) {
  MATCH (c:KbClaim {head: $entity, relation: relation, believed: $believed, confidence: $confidence, support: $support})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.kb_id < $id
  RETURN c.confidence AS confidence, c.support AS support, c.kb_id AS kb_id
  ORDER BY c.head DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $limit
  UNION ALL
  MATCH (c:KbClaim {head: $entity, relation: relation, believed: $believed, confidence: $confidence})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.support < $support AND c.kb_id IS NOT NULL
  RETURN c.confidence AS confidence, c.support AS support, c.kb_id AS kb_id
  ORDER BY c.head DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $limit
  UNION ALL
  MATCH (c:KbClaim {head: $entity, relation: relation, believed: $believed})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.confidence < $confidence AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
  RETURN c.confidence AS confidence, c.support AS support, c.kb_id AS kb_id
  ORDER BY c.head DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT $limit
}
WITH * ORDER BY confidence DESC, support DESC, kb_id DESC
RETURN relation, collect([confidence, support, kb_id])[..$limit] AS ranks
