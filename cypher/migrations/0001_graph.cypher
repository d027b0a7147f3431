// Only hashes and bounded strings are indexed: a value over 8 kB would fail its whole transaction.
// The id of an arc starts with that of its document, and the id of evidence with that of its arc,
// so these constraints also find everything that belongs to a document.
CREATE CONSTRAINT kb_root IF NOT EXISTS FOR (n:KbRoot) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_document IF NOT EXISTS FOR (n:Document) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_entity IF NOT EXISTS FOR (n:Entity) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_arc IF NOT EXISTS FOR ()-[a:ARC]-() REQUIRE a.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_evidence IF NOT EXISTS FOR (n:KbEvidence) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_claim IF NOT EXISTS FOR (n:KbClaim) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_decision IF NOT EXISTS FOR (n:KbDecision) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_verdict IF NOT EXISTS FOR (n:KbVerdict) REQUIRE n.kb_id IS UNIQUE;
CREATE CONSTRAINT kb_known IF NOT EXISTS FOR (n:KbKnown) REQUIRE n.kb_id IS UNIQUE;
CREATE INDEX kb_document_stamp IF NOT EXISTS FOR (n:Document) ON (n.stamp);
CREATE INDEX kb_document_source IF NOT EXISTS FOR (n:Document) ON (n.source_key);
CREATE INDEX kb_entity_name IF NOT EXISTS FOR (n:Entity) ON (n.name_key);
CREATE INDEX kb_entity_unmentioned IF NOT EXISTS FOR (n:Entity) ON (n.unmentioned);
// Each of these keys is a hash of an endpoint, or of both, followed by a hash of the arc.
// The first few under a prefix are a random sample that costs the same for any degree.
CREATE INDEX kb_arc_head IF NOT EXISTS FOR ()-[a:ARC]-() ON (a.head_key);
CREATE INDEX kb_arc_tail IF NOT EXISTS FOR ()-[a:ARC]-() ON (a.tail_key);
CREATE INDEX kb_arc_pair IF NOT EXISTS FOR ()-[a:ARC]-() ON (a.pair_key);
CREATE INDEX kb_evidence_claim IF NOT EXISTS FOR (n:KbEvidence) ON (n.claim);
CREATE INDEX kb_claim_head IF NOT EXISTS FOR (n:KbClaim) ON (n.head);
CREATE INDEX kb_claim_tail IF NOT EXISTS FOR (n:KbClaim) ON (n.tail);
CREATE INDEX kb_decision_entity IF NOT EXISTS FOR (n:KbDecision) ON (n.entity);
CREATE INDEX kb_verdict_sentence IF NOT EXISTS FOR (n:KbVerdict) ON (n.sentence_key);
