UNWIND $ids AS id
MATCH (v:KbEvidence {kb_id: id}) USING INDEX v:KbEvidence(kb_id)
DELETE v
