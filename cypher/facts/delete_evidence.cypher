UNWIND $ids AS id
MATCH (v:KbEvidence {kb_id: id}) USING INDEX SEEK v:KbEvidence(kb_id)
DELETE v
