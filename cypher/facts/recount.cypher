// Folds the evidence of each claim. A claim with none left is deleted.
// Evidence counts if it is believed or, for a claim below the threshold, if none is.
// A claim is former when a sentence says so and no later report says otherwise.
UNWIND $ids AS id
OPTIONAL MATCH (old:KbClaim {kb_id: id}) USING INDEX SEEK old:KbClaim(kb_id)
WITH id, old, old {.kb_id, .head, .relation, .tail, .believed, .single_value} AS before, COLLECT {
  MATCH (v:KbEvidence {claim: id}) USING INDEX SEEK v:KbEvidence(claim)
  RETURN v ORDER BY v.confidence DESC, v.kb_id
} AS evidence
DELETE old
WITH id, before, evidence[0] AS best, [v IN evidence WHERE v.believed OR NOT evidence[0].believed] AS counted
CALL (id, best, counted) {
  WITH id, best, counted WHERE best IS NOT NULL
  WITH id, best, counted, [v IN counted WHERE v.origin = 'stated'] AS stated
  CALL (stated) {
    UNWIND stated AS v
    RETURN count(DISTINCT v.sentence_key) AS support, min(v.date) AS first, max(v.date) AS last,
           max(CASE WHEN v.former THEN coalesce(v.date, '~') END) AS ended,
           max(CASE WHEN NOT v.former THEN v.date END) AS current
  }
  CREATE (:KbClaim {
    kb_id: id, head: best.head_entity, relation: best.relation, tail: best.tail_entity,
    single_value: best.single_value, believed: best.believed, confidence: best.confidence, support: support,
    sentence: stated[0].sentence, sentence_key: stated[0].sentence_key, document: stated[0].document,
    title: [v IN stated WHERE v.title IS NOT NULL][0].title, first_reported: first, last_reported: last,
    former: ended IS NOT NULL AND ended >= coalesce(current, ''), conflict: false,
    imported: any(v IN counted WHERE v.origin = 'imported'), inferred: all(v IN counted WHERE v.origin = 'inferred')
  })
}
RETURN before, best {kb_id: id, head: best.head_entity, .relation, tail: best.tail_entity, .believed, .single_value} AS after
