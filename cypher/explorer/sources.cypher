// For each fact, the evidence in $among or else its witnesses, with the documents that they quote.
UNWIND $ids AS id
MATCH (c:KbClaim {kb_id: id}) USING INDEX SEEK c:KbClaim(kb_id)
UNWIND coalesce($among[id], c.witnesses) AS witness
MATCH (v:KbEvidence {kb_id: witness}) USING INDEX SEEK v:KbEvidence(kb_id)
UNWIND [v.kb_id, v.via] AS arc
MATCH (d:Document {kb_id: left(arc, $id_length)}) USING INDEX SEEK d:Document(kb_id)
RETURN id, witness, d.id, d.kb_id
