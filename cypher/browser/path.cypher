// The path between two entities
// A shortest chain of up to five facts, past or current. Sharing a date, an occupation or a kind is no connection.
// If there is no chain, lists the 20 latest documents that mention both.
WITH "Anders Solberg" AS name, "Voltara Batteries" AS other_name
CALL (name, other_name) {
  UNWIND [name, other_name] AS given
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
// Naming the types lets Neo4j skip the arcs. With relations of your own, add their types to both lists for that speed.
WITH named[0] AS entity, named[1] AS other,
  coalesce(problem, CASE WHEN named[0] = named[1] THEN 'Both names mean ' + named[0].name + '.' END) AS problem, NOT EXISTS {
  CALL db.relationshipTypes() YIELD relationshipType AS type
  WHERE NOT type IN split('ARC|MENTIONS|BORN_IN|BORN_ON|CAPITAL_OF|CHARACTER_IN|CHILD_OF|COMPETES_WITH|CREATED_BY|DIED_IN|DIED_ON|DIRECTED_BY'
    + '|DISSOLVED_ON|EDUCATED_AT|FIELD_OF_WORK|FLOWS_INTO|FOLLOWS|FOUNDED_BY|FOUNDED_ON|GENRE|HAPPENED_ON'
    + '|HAS_CEO|HAS_STAKE_IN|HEADQUARTERED_IN|IS_A|LEADS|LISTED_ON|LIVES_IN|LOCATED_IN|MADE_BY|MEMBER_OF'
    + '|MEMBER_OF_PARTY|MERGED_WITH|NATIONALITY|OCCUPATION|OPERATED_BY|OWNED_BY|PARTNERS_WITH|PART_OF'
    + '|PERFORMED_BY|PLAYS_FOR|PRODUCED_BY|PUBLISHED_BY|REGULATED_BY|RELEASED_ON|SIBLING|SPOUSE|STARS|SUED'
    + '|SUPPLIES|TOOK_PART_IN|WON|WORKS_FOR', '|')
  RETURN type
} AS all_named
OPTIONAL CALL (entity, other, problem, all_named) {
  WITH all_named WHERE problem IS NULL AND all_named
  MATCH path = shortestPath((entity)-[:BORN_IN|BORN_ON|CAPITAL_OF|CHARACTER_IN|CHILD_OF|COMPETES_WITH|CREATED_BY|DIED_IN|DIED_ON|DIRECTED_BY
      |DISSOLVED_ON|EDUCATED_AT|FIELD_OF_WORK|FLOWS_INTO|FOLLOWS|FOUNDED_BY|FOUNDED_ON|GENRE|HAPPENED_ON
      |HAS_CEO|HAS_STAKE_IN|HEADQUARTERED_IN|IS_A|LEADS|LISTED_ON|LIVES_IN|LOCATED_IN|MADE_BY|MEMBER_OF
      |MEMBER_OF_PARTY|MERGED_WITH|NATIONALITY|OCCUPATION|OPERATED_BY|OWNED_BY|PARTNERS_WITH|PART_OF
      |PERFORMED_BY|PLAYS_FOR|PRODUCED_BY|PUBLISHED_BY|REGULATED_BY|RELEASED_ON|SIBLING|SPOUSE|STARS|SUED
      |SUPPLIES|TOOK_PART_IN|WON|WORKS_FOR*..5]-(other))
  WHERE all(f IN relationships(path) WHERE f.kb_id IS NOT NULL)
    AND all(n IN nodes(path) WHERE NOT n.type IN ['DATE', 'ROLE', 'KIND'] OR n = entity OR n = other)
  RETURN path
  UNION ALL
  WITH all_named WHERE problem IS NULL AND NOT all_named
  MATCH path = shortestPath((entity)-[*..5]-(other))
  WHERE all(f IN relationships(path) WHERE f.confidence IS NOT NULL AND f.kb_id IS NOT NULL)
    AND all(n IN nodes(path) WHERE NOT n.type IN ['DATE', 'ROLE', 'KIND'] OR n = entity OR n = other)
  RETURN path
}
OPTIONAL CALL (entity, other, problem, path) {
  WITH CASE WHEN entity.documents <= other.documents THEN [entity, other] ELSE [other, entity] END AS ends
  WHERE problem IS NULL AND path IS NULL
  WITH ends[0] AS rarer, ends[1] AS commoner
  WITH rarer, commoner, COLLECT { MATCH (rarer)-[a:ARC]-(commoner) WHERE size(a.sentence) > 0 RETURN a LIMIT 1000 } AS arcs
  MATCH (d:Document)-[:MENTIONS]->(rarer)
  WHERE size(d.kb_id) > 0 AND EXISTS { (d)-[:MENTIONS]->(commoner) }
  WITH d, arcs ORDER BY coalesce(d.date, '') DESC, d.id LIMIT 20
  WITH d, [a IN arcs WHERE a.document = d.id | a.sentence][0] AS sentence
  RETURN CASE WHEN sentence IS NULL THEN {document: d.id, title: d.title} ELSE {document: d.id, sentence: sentence} END AS shared
}
UNWIND coalesce(relationships(path), [null]) AS fact
RETURN coalesce(problem, CASE WHEN path IS NOT NULL THEN entity.name + '\nto ' + other.name
         ELSE 'No chain of facts joins\n' + entity.name + ' and\n' + other.name + '.\n'
           + CASE WHEN shared IS NULL THEN 'No' ELSE 'This' END + ' document mentions both.' END) AS about,
       startNode(fact) AS head, fact, endNode(fact) AS tail,
       coalesce(shared, CASE WHEN fact.inferred THEN {inferred_from: fact.path} WHEN fact.imported AND fact.sentence IS NULL THEN {imported: true}
                             ELSE fact {.sentence, .document} END) AS source
