// The timeline of an entity
// Its first 500 facts in order of date. Those without a date come last.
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
CALL (entity) {
  MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed RETURN c
  UNION
  MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed RETURN c
}
WITH entity, c ORDER BY c.date, c.first_reported, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 500
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
RETURN entity.name AS about, c.date AS date, head.name AS head, c.relation AS relation, tail.name AS tail, c.title AS title,
       c.former AS former, c.periods AS periods, c.amount AS amount, c.currency AS currency, c.share AS share,
       c.sentence AS sentence, c.document AS document
ORDER BY c.date, c.first_reported, c.confidence DESC, c.support DESC, c.kb_id DESC
