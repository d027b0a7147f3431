// For each relation, the documents with its least certain labels among the first $scanned, which are a random sample.
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(kb_id)
WHERE v.kb_id > ''
WITH v ORDER BY v.kb_id LIMIT $scanned
WITH v WHERE v.origin = 'stated' AND v.verdict IS NULL AND v.relation IN $relations
WITH v ORDER BY abs(v.confidence - 0.5), v.kb_id
WITH v.relation AS relation, collect(DISTINCT left(v.kb_id, $id_length))[..$limit] AS ids
UNWIND range(0, size(ids) - 1) AS place
WITH relation, place, ids[place] AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN id, d.chars AS chars ORDER BY place, relation
