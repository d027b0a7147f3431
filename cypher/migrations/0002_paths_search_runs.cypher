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
