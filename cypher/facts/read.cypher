// With $stated, only the sentences that count towards support, and without it every piece of evidence.
// The best are chosen from the claim's witnesses, which hold the very best, and the first $pool others.
// After the very best, those that give the fact its dates, amount and share have the first right to a place.
UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
MATCH (head:Entity {kb_id: c.head}) USING INDEX SEEK head:Entity(kb_id)
MATCH (tail:Entity {kb_id: c.tail}) USING INDEX SEEK tail:Entity(kb_id)
RETURN c {.*, head: head.name, tail: tail.name, head_id: c.head, tail_id: c.tail,
          head_type: head.type, tail_type: tail.type} AS fact, COLLECT {
  CALL (c, id) {
    UNWIND coalesce($among[id], c.witnesses) AS witness
    MATCH (v:KbEvidence {kb_id: witness}) USING INDEX SEEK v:KbEvidence(kb_id)
    WHERE NOT $stated OR (v.origin = 'stated' AND v.believed = c.believed)
    RETURN v
    UNION
    MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
    WHERE v.claim STARTS WITH id AND (NOT $stated OR (v.origin = 'stated' AND v.believed = c.believed))
    RETURN v ORDER BY v.claim, v.kb_id LIMIT $pool
  }
  WITH v, coalesce(v.sentence = c.sentence, false) AS best, v.kb_id IN c.witnesses AND coalesce(
    v.amount = c.amount OR v.share = c.share
    OR any(period IN c.periods WHERE period STARTS WITH v.valid_from + '/' OR period ENDS WITH '/' + v.valid_to), false
  ) AS telling
  WITH v ORDER BY best DESC, $limit > 1 AND telling AND NOT best DESC, v.confidence DESC, v.kb_id LIMIT $limit
  OPTIONAL MATCH (d:Document {kb_id: left(v.kb_id, $id_length)}) USING INDEX SEEK d:Document(kb_id)
  RETURN v {.*, title: d.title, url: d.url, metadata: d.metadata_json} ORDER BY v.confidence DESC, v.kb_id
} AS evidence
