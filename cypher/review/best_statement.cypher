MATCH (c:KbClaim {kb_id: $id}) USING INDEX SEEK c:KbClaim(kb_id)
UNWIND c.witnesses AS witness
MATCH (v:KbEvidence {kb_id: witness}) USING INDEX SEEK v:KbEvidence(kb_id)
WITH v WHERE v.origin = 'stated' AND v.believed
RETURN left(v.kb_id, $arc_id_length) AS arc, v.head[0] > v.tail[0] AS inverse ORDER BY v.confidence DESC, v.kb_id LIMIT 1
