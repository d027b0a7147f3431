// Evidence that rests on a second arc goes when that arc does.
CREATE INDEX kb_evidence_via IF NOT EXISTS FOR (n:KbEvidence) ON (n.via);
