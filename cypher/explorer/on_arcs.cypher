// The believed facts that these arcs state, or that were inferred from them.
UNWIND $arcs AS arc
MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(kb_id)
WHERE v.kb_id STARTS WITH arc AND v.believed
MATCH (c:KbClaim {kb_id: left(v.claim, $id_length)}) USING INDEX SEEK c:KbClaim(kb_id)
WHERE c.believed AND (v.origin = 'stated' OR c.inferred)
RETURN DISTINCT arc, c.kb_id
