// Current facts about an entity
// Give a name, an alias or an id. Draws the best 8 facts of each relation, at either end.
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
  // The rest reads only what it draws, however many facts the entity has. First, an index gives the relations in use.
  UNWIND reduce(found = [''], step IN range(1, 200) | found + COLLECT {
    MATCH (c:KbClaim) USING INDEX SEEK c:KbClaim(relation, believed, confidence, support, kb_id)
    WHERE c.relation > found[step - 1] AND c.believed IS NOT NULL
      AND c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
    RETURN c.relation ORDER BY c.relation LIMIT 1
  }) AS relation
  CALL (entity, relation) {
    MATCH (c:KbClaim {head: entity.kb_id, relation: relation, believed: true, former: false})
    USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
    WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
    RETURN c ORDER BY c.head DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 8
    UNION ALL
    MATCH (c:KbClaim {tail: entity.kb_id, relation: relation, believed: true, former: false})
    USING INDEX SEEK c:KbClaim(tail, relation, believed, confidence, support, kb_id)
    WHERE c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
    RETURN c ORDER BY c.tail DESC, c.relation DESC, c.believed DESC, c.confidence DESC, c.support DESC, c.kb_id DESC LIMIT 8
  }
  MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
  MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
  // Naming the built-in types lets Neo4j skip the arcs. The second line finds the facts of your own relations.
  RETURN head, coalesce(
    [(head)-[f:BORN_IN|BORN_ON|CAPITAL_OF|CHARACTER_IN|CHILD_OF|COMPETES_WITH|CREATED_BY|DIED_IN|DIED_ON|DIRECTED_BY
        |DISSOLVED_ON|EDUCATED_AT|FIELD_OF_WORK|FLOWS_INTO|FOLLOWS|FOUNDED_BY|FOUNDED_ON|GENRE|HAPPENED_ON
        |HAS_CEO|HAS_STAKE_IN|HEADQUARTERED_IN|IS_A|LEADS|LISTED_ON|LIVES_IN|LOCATED_IN|MADE_BY|MEMBER_OF
        |MEMBER_OF_PARTY|MERGED_WITH|NATIONALITY|OCCUPATION|OPERATED_BY|OWNED_BY|PARTNERS_WITH|PART_OF
        |PERFORMED_BY|PLAYS_FOR|PRODUCED_BY|PUBLISHED_BY|REGULATED_BY|RELEASED_ON|SIBLING|SPOUSE|STARS|SUED
        |SUPPLIES|TOOK_PART_IN|WON|WORKS_FOR]->(tail)
     WHERE f.kb_id = c.kb_id | f][0],
    [(head)-[f]->(tail) WHERE f.kb_id = c.kb_id | f][0]
  ) AS fact, tail
}
RETURN coalesce(problem, entity.name + CASE WHEN fact IS NULL THEN '\nhas no current facts. Try its timeline, or search.' ELSE '' END) AS about,
       head, fact, tail,
       CASE WHEN fact.inferred THEN {inferred_from: fact.path} WHEN fact.imported AND fact.sentence IS NULL THEN {imported: true}
            ELSE fact {.sentence, .document} END AS source
