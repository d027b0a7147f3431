// For each relation, the documents with the least certain labels among the first $scanned, which are a random sample.
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(kb_id)
WHERE v.kb_id > ''
WITH v ORDER BY v.kb_id LIMIT $scanned
WITH v WHERE v.origin = 'stated' AND v.verdict IS NULL AND v.relation IN $relations
WITH v ORDER BY abs(v.confidence - 0.5), v.kb_id
WITH v.relation AS relation, collect(v.arc)[..$limit] AS arcs
RETURN relation, [arc IN arcs | COLLECT {
  MATCH (d:Document {kb_id: left(arc, $id_length)}) USING INDEX SEEK d:Document(kb_id)
  RETURN [arc, d.chars]
}[0]] AS arcs
ORDER BY relation
