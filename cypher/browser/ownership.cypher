// Who owns what
// An entity's current owners and holdings, through up to five steps: the nearest 50 facts each way.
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
  UNWIND reduce(above = [], step IN range(1, 5) | COLLECT {
    UNWIND [entity] + [f IN above | endNode(f)] AS unit
    MATCH (unit)-[f:OWNED_BY {former: false}]->() WHERE size(f.kb_id) > 0
    RETURN DISTINCT f LIMIT 50
  }) + reduce(below = [], step IN range(1, 5) | COLLECT {
    UNWIND [entity] + [f IN below | startNode(f)] AS owner
    MATCH (owner)<-[f:OWNED_BY {former: false}]-() WHERE size(f.kb_id) > 0
    RETURN DISTINCT f LIMIT 50
  }) AS fact
  RETURN DISTINCT fact
}
RETURN coalesce(problem, entity.name + CASE WHEN fact IS NULL THEN '\nhas no known owner or holding now.' ELSE '' END) AS about,
       startNode(fact) AS head, fact, endNode(fact) AS tail,
       CASE WHEN fact.inferred THEN {inferred_from: fact.path} WHEN fact.imported AND fact.sentence IS NULL THEN {imported: true}
            ELSE fact {.sentence, .document} END AS source
