// The evidence for a fact
// Up to 20 sentences, best first, with each extractor's vote. The two names can be in either order.
// A doubtful fact is shown too. Of a fact with over 100 sentences, the best one and 100 others are read.
WITH "Voltara Batteries" AS name, "owned_by" AS relation, "Halden Marine" AS other_name
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(name, '\\', ' '), '"', ' ') + '"') YIELD node AS entity
WHERE entity.kb_id IS NOT NULL
// The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
WITH relation, other_name, entity, toLower(entity.name) AS own, toLower(name) AS typed
WITH relation, other_name, entity, own = typed AS exact, any(alias IN entity.aliases WHERE toLower(alias) = typed)
  OR (entity.type = 'PERSON' AND own ENDS WITH ' ' + typed)
  OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
ORDER BY answers DESC, entity.documents DESC, exact DESC, entity.kb_id LIMIT 100
WITH relation, other_name, entity ORDER BY answers DESC,
  EXISTS { MATCH (c:KbClaim {head: entity.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
  OR EXISTS { MATCH (c:KbClaim {tail: entity.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
  entity.documents DESC, exact DESC, entity.kb_id LIMIT 1
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(other_name, '\\', ' '), '"', ' ') + '"') YIELD node AS other
WHERE other.kb_id IS NOT NULL
// The best-known of those that have it as a name, alias or surname, or else of those with these words in a name.
WITH relation, entity, other, toLower(other.name) AS own, toLower(other_name) AS typed
WITH relation, entity, other, own = typed AS exact, any(alias IN other.aliases WHERE toLower(alias) = typed)
  OR (other.type = 'PERSON' AND own ENDS WITH ' ' + typed)
  OR (own STARTS WITH typed AND substring(own, size(typed)) =~ '(,| [(]| (inc|corp|ltd|llc|plc|ag|sa)\\b).*|') AS answers
ORDER BY answers DESC, other.documents DESC, exact DESC, other.kb_id LIMIT 100
WITH relation, entity, other ORDER BY answers DESC,
  EXISTS { MATCH (c:KbClaim {head: other.kb_id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
  OR EXISTS { MATCH (c:KbClaim {tail: other.kb_id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } DESC,
  other.documents DESC, exact DESC, other.kb_id LIMIT 1
UNWIND [[entity, other], [other, entity]] AS ends
MATCH (c:KbClaim {head: ends[0].kb_id, relation: relation, tail: ends[1].kb_id})
USING INDEX SEEK c:KbClaim(head, relation, believed, confidence, support, kb_id)
WHERE c.believed IS NOT NULL AND c.confidence IS NOT NULL AND c.support IS NOT NULL AND c.kb_id IS NOT NULL
CALL (c) {
  UNWIND c.witnesses AS id
  MATCH (v:KbEvidence {kb_id: id}) USING INDEX SEEK v:KbEvidence(kb_id)
  RETURN v
  UNION
  MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.claim STARTS WITH c.kb_id
  RETURN v ORDER BY v.claim LIMIT 100
}
WITH ends, relation, v ORDER BY v.confidence DESC, v.kb_id LIMIT 20
MATCH ()-[a:ARC {kb_id: v.arc}]->() USING INDEX SEEK a:ARC(kb_id)
RETURN ends[0].name + ' ' + relation + ' ' + ends[1].name AS fact, v.confidence AS confidence, v.origin AS origin,
       coalesce(v.path[0] + coalesce(' → ' + v.path[1], ''), v.sentence) AS sentence, v.document AS document,
       v.valid_from AS valid_from, v.valid_to AS valid_to, v.amount AS amount, v.currency AS currency, v.share AS share,
       [vote IN a.votes WHERE vote CONTAINS '"relation":"' + relation + '"'
        AND v.via IS NULL AND NOT vote CONTAINS '"via":'
        AND (v.symmetric OR (vote CONTAINS '"inverse":true') = (a.head <> v.head))
        | split(vote, '"')[3] + ' ' + split(split(vote, '"score":')[1], ',')[0]] AS votes
ORDER BY confidence DESC, v.kb_id
