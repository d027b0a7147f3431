// The path between two entities
// A shortest chain of up to five facts, past or current. Sharing a date, an occupation or a kind is no connection.
WITH "Anders Solberg" AS name, "Voltara Batteries" AS other_name
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(name, '\\', ' '), '"', ' ') + '"') YIELD node AS entity
WHERE entity.kb_id IS NOT NULL
// The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
WITH other_name, entity, toLower(entity.name) AS own, toLower(name) AS typed
WITH other_name, entity, own = typed AS exact, any(alias IN entity.aliases WHERE toLower(alias) = typed)
  OR (entity.type = 'PERSON' AND own ENDS WITH ' ' + typed)
  OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
ORDER BY answers DESC, entity.documents DESC, exact DESC, entity.kb_id LIMIT 100
WITH other_name, entity ORDER BY answers DESC,
  EXISTS { MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
  OR EXISTS { MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
  entity.documents DESC, exact DESC, entity.kb_id LIMIT 1
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(other_name, '\\', ' '), '"', ' ') + '"') YIELD node AS other
WHERE other.kb_id IS NOT NULL
// The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
WITH entity, other, toLower(other.name) AS own, toLower(other_name) AS typed
WITH entity, other, own = typed AS exact, any(alias IN other.aliases WHERE toLower(alias) = typed)
  OR (other.type = 'PERSON' AND own ENDS WITH ' ' + typed)
  OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
ORDER BY answers DESC, other.documents DESC, exact DESC, other.kb_id LIMIT 100
WITH entity, other ORDER BY answers DESC,
  EXISTS { MATCH (c:KbClaim {head: other.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
  OR EXISTS { MATCH (c:KbClaim {tail: other.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
  other.documents DESC, exact DESC, other.kb_id LIMIT 1
// Naming the types lets Neo4j skip the arcs. With relations of your own, add their types to both lists for that speed.
WITH entity, other, NOT EXISTS {
  CALL db.relationshipTypes() YIELD relationshipType AS type
  WHERE NOT type IN split('ARC|MENTIONS|BORN_IN|BORN_ON|CAPITAL_OF|CHARACTER_IN|CHILD_OF|COMPETES_WITH|CREATED_BY|DIED_IN|DIED_ON|DIRECTED_BY'
    + '|DISSOLVED_ON|EDUCATED_AT|FIELD_OF_WORK|FLOWS_INTO|FOLLOWS|FOUNDED_BY|FOUNDED_ON|GENRE|HAPPENED_ON'
    + '|HAS_CEO|HAS_STAKE_IN|HEADQUARTERED_IN|IS_A|LEADS|LISTED_ON|LIVES_IN|LOCATED_IN|MADE_BY|MEMBER_OF'
    + '|MEMBER_OF_PARTY|MERGED_WITH|NATIONALITY|OCCUPATION|OPERATED_BY|OWNED_BY|PARTNERS_WITH|PART_OF'
    + '|PERFORMED_BY|PLAYS_FOR|PRODUCED_BY|PUBLISHED_BY|REGULATED_BY|RELEASED_ON|SIBLING|SPOUSE|STARS|SUED'
    + '|SUPPLIES|TOOK_PART_IN|WON|WORKS_FOR', '|')
  RETURN type
} AS all_named
WHERE entity <> other
CALL (entity, other, all_named) {
  WITH all_named WHERE all_named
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
  WITH all_named WHERE NOT all_named
  MATCH path = shortestPath((entity)-[*..5]-(other))
  WHERE all(f IN relationships(path) WHERE f.confidence IS NOT NULL AND f.kb_id IS NOT NULL)
    AND all(n IN nodes(path) WHERE NOT n.type IN ['DATE', 'ROLE', 'KIND'] OR n = entity OR n = other)
  RETURN path
}
RETURN path
