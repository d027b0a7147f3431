// The arcs that the starter GNN shows to other documents, by the entity that each says something of, and by its other end.
CREATE INDEX kb_arc_step_from IF NOT EXISTS FOR ()-[a:ARC]-() ON (a.step_from);
CREATE INDEX kb_arc_step_to IF NOT EXISTS FOR ()-[a:ARC]-() ON (a.step_to);
// People's verdicts on facts, by the claim that each now bears on.
CREATE INDEX kb_decision_claim IF NOT EXISTS FOR (n:KbDecision) ON (n.claim);
