// Facts about an entity on a date
// Give a year, a month or a day, as in 2019-05-31. Leaves out what is known to have begun later or ended earlier.
// A fact is undated if no sentence says when it began. Lists the best 200.
WITH "Halden Marine" AS name, "2020" AS day
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(name, '\\', ' '), '"', ' ') + '"') YIELD node AS entity
WHERE entity.kb_id IS NOT NULL
// The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
WITH day, entity, toLower(entity.name) AS own, toLower(name) AS typed
WITH day, entity, own = typed AS exact, any(alias IN entity.aliases WHERE toLower(alias) = typed)
  OR (entity.type = 'PERSON' AND own ENDS WITH ' ' + typed)
  OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
ORDER BY answers DESC, entity.documents DESC, exact DESC, entity.kb_id LIMIT 100
WITH day, entity ORDER BY answers DESC,
  EXISTS { MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
  OR EXISTS { MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
  entity.documents DESC, exact DESC, entity.kb_id LIMIT 1
CALL (entity) {
  MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed RETURN c
  UNION
  MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed RETURN c
}
// A window is the first and last day on which the fact may have held, and then its stated start.
WITH entity, c, [window IN c.windows WHERE left(window, 10) <= day + '~' AND substring(window, 11, 10) >= day] AS windows
WHERE windows IS NULL OR windows <> []
WITH entity, c, windows ORDER BY c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 200
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
RETURN entity.name AS about, head.name AS head, c.relation AS relation, tail.name AS tail, c.title AS title, c.periods AS periods,
       all(window IN coalesce(windows, []) WHERE window ENDS WITH '/') AS undated,
       c.sentence AS sentence, c.document AS document
ORDER BY c.confidence DESC, c.support DESC, c.kb_id DESC
