// Who owns what
// An entity's current owners and holdings, through up to five steps: the nearest 50 facts each way.
WITH "Halden Marine" AS name
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(name, '\\', ' '), '"', ' ') + '"') YIELD node AS entity
WHERE entity.kb_id IS NOT NULL
// The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
WITH entity, toLower(entity.name) AS own, toLower(name) AS typed
WITH entity, own = typed AS exact, any(alias IN entity.aliases WHERE toLower(alias) = typed)
  OR (entity.type = 'PERSON' AND own ENDS WITH ' ' + typed)
  OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
ORDER BY answers DESC, entity.documents DESC, exact DESC, entity.kb_id LIMIT 100
WITH entity ORDER BY answers DESC,
  EXISTS { MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
  OR EXISTS { MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
  entity.documents DESC, exact DESC, entity.kb_id LIMIT 1
UNWIND reduce(above = [], step IN range(1, 5) | COLLECT {
  UNWIND [entity] + [f IN above | endNode(f)] AS unit
  MATCH (unit)-[f:OWNED_BY {former: false}]->() WHERE size(f.kb_id) > 0
  RETURN DISTINCT f LIMIT 50
}) + reduce(below = [], step IN range(1, 5) | COLLECT {
  UNWIND [entity] + [f IN below | startNode(f)] AS owner
  MATCH (owner)<-[f:OWNED_BY {former: false}]-() WHERE size(f.kb_id) > 0
  RETURN DISTINCT f LIMIT 50
}) AS fact
RETURN DISTINCT entity.name AS about, startNode(fact) AS head, fact, endNode(fact) AS tail
