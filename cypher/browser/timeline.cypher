// The timeline of an entity
// Its first 500 facts in order of date. Those without a date come last.
WITH "Halden Marine" AS name
CALL (name) {
  UNWIND [name] AS given
  OPTIONAL CALL (given) {
    CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(given, '\\', ' '), '"', ' ') + '"') YIELD node AS e
    WHERE e.kb_id IS NOT NULL
    // The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
    WITH e, toLower(e.name) AS own, toLower(given) AS typed
    WITH e, own = typed AS exact, any(alias IN e.aliases WHERE toLower(alias) = typed)
      OR (e.type = 'PERSON' AND own ENDS WITH ' ' + typed)
      OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
    ORDER BY answers DESC, e.documents DESC, exact DESC, e.kb_id LIMIT 100
    RETURN e ORDER BY answers DESC,
      EXISTS { MATCH (c:KbClaim {head: e.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
      OR EXISTS { MATCH (c:KbClaim {tail: e.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
      e.documents DESC, exact DESC, e.kb_id LIMIT 1
  }
  RETURN collect(e) AS named,
         collect(CASE WHEN given = '' THEN 'Give a name.' WHEN e IS NULL THEN 'No entity is called “' + given + '”.' END)[0] AS problem
}
WITH named[0] AS entity, problem
OPTIONAL CALL (entity) {
  CALL (entity) {
    MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed RETURN c
    UNION
    MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed RETURN c
  }
  WITH c ORDER BY c.date, c.first_reported, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 500
  MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
  MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
  RETURN c, head, tail
}
RETURN coalesce(problem, entity.name + CASE WHEN c IS NULL THEN '\nhas no facts. Try search.' ELSE '' END) AS about, c.date AS date,
       head.name + '\n' + c.relation + '\n' + tail.name + coalesce('\nas ' + c.title, '')
         + reduce(lines = '', period IN coalesce(c.periods, []) | lines + '\n' + period) + CASE WHEN c.former THEN '\nformer' ELSE '' END
         + coalesce('\n' + coalesce(c.currency + ' ', '') + toString(CASE WHEN c.amount % 1 = 0 THEN toInteger(c.amount) ELSE c.amount END), '')
         + coalesce('\nshare ' + toString(c.share), '') AS fact,
       CASE WHEN c.inferred THEN {inferred_from: c.path} WHEN c.imported AND c.sentence IS NULL THEN {imported: true}
            ELSE c {.sentence, .document} END AS source
ORDER BY c.date, c.first_reported, c.confidence DESC, c.support DESC, c.kb_id DESC
