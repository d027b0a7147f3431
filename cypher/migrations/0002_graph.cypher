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
// Evidence that rests on a second arc goes when that arc does.
CREATE INDEX kb_evidence_via IF NOT EXISTS FOR (n:KbEvidence) ON (n.via);
// Finds the documents that hold a sentence. It is written when they are labelled, so ingestion pays nothing for it.
CREATE FULLTEXT INDEX kb_document_sentences IF NOT EXISTS FOR (n:Document) ON EACH [n.sentence_keys]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}};
CREATE CONSTRAINT kb_run IF NOT EXISTS FOR (n:KbRun) REQUIRE n.kb_id IS UNIQUE;
// The best claims of a relation, overall and at either end of an entity, are read straight off these.
CREATE INDEX kb_claim_rank IF NOT EXISTS FOR (n:KbClaim) ON (n.relation, n.believed, n.confidence, n.support, n.kb_id);
CREATE INDEX kb_claim_head_rank IF NOT EXISTS
FOR (n:KbClaim) ON (n.head, n.relation, n.believed, n.confidence, n.support, n.kb_id);
CREATE INDEX kb_claim_tail_rank IF NOT EXISTS
FOR (n:KbClaim) ON (n.tail, n.relation, n.believed, n.confidence, n.support, n.kb_id);
// Neo4j allows one full-text index for a label and its properties. With kb_id, these never clash with a user's own.
CREATE FULLTEXT INDEX kb_names IF NOT EXISTS FOR (n:Entity) ON EACH [n.name, n.aliases, n.external_id, n.kb_id]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding', `fulltext.eventually_consistent`: false}};
CREATE FULLTEXT INDEX kb_texts IF NOT EXISTS FOR (n:Document) ON EACH [n.text, n.kb_id]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding', `fulltext.eventually_consistent`: false}};
