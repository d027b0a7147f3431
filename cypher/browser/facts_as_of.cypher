// Facts about an entity on a date
// Give a year, a month or a day, as in 2019-05-31. Leaves out what is known to have begun later or ended earlier.
// A fact is undated if no sentence says when it began. Lists the best 200.
WITH "Halden Marine" AS name, "2020" AS day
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
WITH named[0] AS entity, day, coalesce(problem, CASE WHEN NOT day =~ '[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?'
  THEN 'Give the date as 2019, 2019-05 or 2019-05-31.' END) AS problem
OPTIONAL CALL (entity, day, problem) {
  WITH problem WHERE problem IS NULL
  CALL (entity) {
    MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed RETURN c
    UNION
    MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed RETURN c
  }
  // A window is the first and last day on which the fact may have held, and then its stated start.
  WITH c, [window IN c.windows WHERE left(window, 10) <= day + '~' AND substring(window, 11, 10) >= day] AS windows
  WHERE windows IS NULL OR windows <> []
  WITH c, windows ORDER BY c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 200
  MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
  MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
  RETURN c, head, tail, all(window IN coalesce(windows, []) WHERE window ENDS WITH '/') AS undated
}
RETURN coalesce(problem, entity.name + CASE WHEN c IS NULL THEN '\nhas no facts that held in ' + day + '.' ELSE '' END) AS about,
       head.name + '\n' + c.relation + '\n' + tail.name + coalesce('\nas ' + c.title, '')
         + reduce(lines = '', period IN coalesce(c.periods, []) | lines + '\n' + period) AS fact, undated,
       CASE WHEN c.inferred THEN {inferred_from: c.path} WHEN c.imported AND c.sentence IS NULL THEN {imported: true}
            ELSE c {.sentence, .document} END AS source
ORDER BY c.confidence DESC, c.support DESC, c.kb_id DESC
