// The evidence for a fact
// Up to 20 sentences, best first, with each extractor's vote. The two names can be in either order, and the relation
// can be written as owned_by or OWNED_BY, or left empty for any. A doubtful fact is shown too.
WITH "Voltara Batteries" AS name, "owned_by" AS relation, "Halden Marine" AS other_name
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
// An index gives the relations in use. They are compared by their letters and digits alone.
WITH named[0] AS entity, named[1] AS other, problem, relation, reduce(found = [''], step IN range(1, 200) | found + COLLECT {
  MATCH (c:KbClaim) USING INDEX SEEK c:KbClaim(relation, believed, confidence, support, kb_id)
  WHERE c.relation > found[step - 1] AND c.believed IS NOT NULL
    AND c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
  RETURN c.relation ORDER BY c.relation LIMIT 1
})[1..] AS in_use
WITH entity, other, problem, relation, in_use, [spelling IN [relation] + in_use
  | reduce(key = '', letter IN split(toUpper(spelling), '') | key + CASE WHEN letter =~ '[\\p{L}\\p{N}]' THEN letter ELSE '' END)] AS keys
WITH entity, other, problem, relation, [i IN range(1, size(in_use))
  WHERE relation = '' OR keys[0] IN [keys[i], keys[i] + 'FACT', 'FACT' + keys[i]] | in_use[i - 1]] AS meant
OPTIONAL CALL (entity, other, meant) {
  UNWIND [[entity, other], [other, entity]] AS ends
  UNWIND meant AS relation
  MATCH (c:KbClaim {head: ends[0].kb_id, relation: relation, tail: ends[1].kb_id})
  USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
  WHERE c.believed IS NOT NULL AND c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
  // Of a fact with over 100 sentences, the best one and 100 others are read.
  CALL (c) {
    UNWIND c.witnesses AS id
    MATCH (v:KbEvidence {kb_id: id}) USING INDEX SEEK v:KbEvidence(kb_id)
    RETURN v
    UNION
    MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
    WHERE v.claim STARTS WITH c.kb_id
    RETURN v ORDER BY v.claim LIMIT 100
  }
  WITH ends, c, v ORDER BY v.confidence DESC, v.kb_id LIMIT 20
  MATCH ()-[a:ARC {kb_id: left(v.kb_id, 40)}]->() USING INDEX SEEK a:ARC(kb_id)
  RETURN ends[0].name + '\n' + c.relation + '\n' + ends[1].name + CASE WHEN c.believed THEN '' ELSE '\n(not believed)' END
      + coalesce('\nfrom ' + v.valid_from, '') + coalesce('\nto ' + v.valid_to, '') + coalesce('\nshare ' + toString(v.share), '')
      + coalesce('\n' + coalesce(v.currency + ' ', '') + toString(CASE WHEN v.amount % 1 = 0 THEN toInteger(v.amount) ELSE v.amount END), '')
    AS fact, v, a,
    COLLECT {
      UNWIND [a.kb_id, v.via] AS id
      MATCH (first)-[step:ARC {kb_id: id}]->(second) USING INDEX SEEK step:ARC(kb_id)
      RETURN step.sentence ORDER BY NOT ends[0] IN [first, second]
    } AS path,
    COLLECT {
      UNWIND a.votes AS vote
      WITH a, vote WHERE vote CONTAINS '"relation":"' + c.relation + '"' AND v.via IS NULL AND NOT vote CONTAINS '"via":'
        AND (c.symmetric OR (vote CONTAINS '"inverse":true') = (a.head <> v.head))
      RETURN split(vote, '"')[3] + ' ' + split(split(vote, '"score":')[1], ',')[0]
    } AS votes
}
RETURN coalesce(problem, fact, CASE WHEN meant = [] AND relation <> '' THEN 'No fact has the relation “' + relation + '”.'
         ELSE 'No sentence joins ' + entity.name + '\nand ' + other.name + '\nby ' + coalesce('“' + nullIf(relation, '') + '”', 'any relation') + '.'
       END) AS about,
       reduce(lines = toString(v.confidence), vote IN votes | lines + '\n' + vote) AS confidence,
       CASE v.origin WHEN 'inferred' THEN {inferred_from: path} WHEN 'imported' THEN {imported: true}
            ELSE a {.sentence, .document} END AS source
ORDER BY v.confidence DESC, v.kb_id
