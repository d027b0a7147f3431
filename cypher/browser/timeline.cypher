// The timeline of an entity
// Its first 500 facts in order of date. Those without a date come last.
WITH "Halden Marine" AS name
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(name, '\\', ' '), '"', ' ') + '"') YIELD node AS entity
WHERE entity.kb_id IS NOT NULL
WITH entity ORDER BY toLower(entity.name) = toLower(name) DESC, entity.documents DESC, entity.kb_id LIMIT 1
CALL (entity) {
  MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed RETURN c
  UNION
  MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed RETURN c
}
WITH c ORDER BY c.date, c.first_reported, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 500
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
RETURN c.date AS date, head.name AS head, c.relation AS relation, tail.name AS tail, c.title AS title,
       c.former AS former, c.periods AS periods, c.amount AS amount, c.currency AS currency, c.share AS share,
       c.sentence AS sentence, c.document AS document
ORDER BY c.date, c.first_reported, c.confidence DESC, c.support DESC, c.kb_id DESC
