// Where extractors disagree
// Labels whose highest and lowest vote are at least 0.4 apart, widest first. An extractor that abstains has no vote.
// Only the first 20,000 labels, in the random order of their ids, are looked at.
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(kb_id)
WHERE v.kb_id > '' AND v.origin = 'stated'
WITH v ORDER BY v.kb_id LIMIT 20000
MATCH ()-[a:ARC {kb_id: left(v.kb_id, 40)}]->() USING INDEX SEEK a:ARC(kb_id)
UNWIND a.votes AS vote
WITH v, a, split(vote, '"')[3] AS extractor, toFloat(split(split(vote, '"score":')[1], ',')[0]) AS score
WHERE vote CONTAINS '"relation":"' + v.relation + '"' AND NOT vote CONTAINS '"inferred":true'
  AND (v.symmetric OR (vote CONTAINS '"inverse":true') = (a.head <> v.head))
WITH v, a, extractor, max(score) AS score
WITH v, a, max(score) - min(score) AS gap, collect(extractor + ' ' + toString(round(score, 2))) AS votes
WHERE gap >= 0.4
WITH v, a, gap, votes ORDER BY gap DESC, v.kb_id LIMIT 100
MATCH (head:Entity {kb_id: v.head_entity}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: v.tail_entity}) USING INDEX SEEK tail:Entity(kb_id)
RETURN head.name + '\n' + v.relation + '\n' + tail.name AS fact,
       reduce(lines = toString(v.confidence), vote IN votes | lines + '\n' + vote) AS confidence, a {.sentence, .document} AS source
ORDER BY gap DESC, v.kb_id
