// With $stated, only the evidence that the fact rests on: its sentences, or its best inference. Without it, any.
// The best are chosen from the claim's witnesses, which hold the very best, and the first $pool others.
// After the very best, those that give the fact its dates, amount and share have the first right to a place.
UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
WITH id, c, head, tail, $stated AND c.inferred AS just_one, CASE WHEN c.inferred THEN 'inferred' ELSE 'stated' END AS origin
RETURN c {.*, head: head.name, tail: tail.name, head_id: c.head, tail_id: c.tail,
          head_type: head.type, tail_type: tail.type} AS fact, COLLECT {
  CALL (c, id, just_one, origin) {
    UNWIND CASE WHEN just_one THEN c.witnesses ELSE coalesce($among[id], c.witnesses) END AS witness
    MATCH (v:KbEvidence {kb_id: witness}) USING INDEX SEEK v:KbEvidence(kb_id)
    WHERE NOT $stated OR (v.origin = origin AND v.believed = c.believed)
    RETURN v
    UNION
    WITH id WHERE NOT just_one
    MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
    WHERE v.claim STARTS WITH id AND (NOT $stated OR (v.origin = origin AND v.believed = c.believed))
    RETURN v ORDER BY v.claim, v.kb_id LIMIT $pool
  }
  WITH v ORDER BY v.origin = origin AND v.believed = c.believed DESC, v.confidence DESC, v.kb_id
  WITH collect(v) AS ranked
  UNWIND CASE WHEN just_one THEN ranked[..1] ELSE ranked END AS v
  WITH v, v = ranked[0] AS best, v.kb_id IN c.witnesses AND coalesce(
    v.amount = c.amount OR v.share = c.share
    OR any(period IN c.periods WHERE period STARTS WITH v.valid_from + '/' OR period ENDS WITH '/' + v.valid_to), false
  ) AS telling
  WITH v ORDER BY best DESC, telling DESC, v.confidence DESC, v.kb_id LIMIT $limit
  RETURN v {.*, steps: COLLECT {
    UNWIND [left(v.kb_id, $arc_id_length), v.via] AS arc
    MATCH (first)-[a:ARC {kb_id: arc}]->(second) USING INDEX SEEK a:ARC(kb_id)
    OPTIONAL MATCH (d:Document {kb_id: left(arc, $id_length)}) USING INDEX SEEK d:Document(kb_id)
    RETURN a {.kb_id, .document, .sentence, .head, .tail, .mentions, .sentence_start,
              title: d.title, date: d.date, url: d.url, metadata: d.metadata_json,
              page: nullIf(size([start IN d.pages WHERE start <= a.head[0]]), 0)}
    ORDER BY NOT c.head IN [first.kb_id, second.kb_id]
  }} ORDER BY v.confidence DESC, v.kb_id
} AS evidence
