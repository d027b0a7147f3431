// From this format on, a document keeps the links that lead to it and the other texts that its sources give it.
// A file that has moved is found by the lengths of its documents, which every format has stored.
CREATE INDEX kb_document_chars IF NOT EXISTS FOR (n:Document) ON (n.chars);
// Finds the documents under a folder. The key is a path cut to a length that an index can take.
CREATE INDEX kb_document_place IF NOT EXISTS FOR (n:Document) ON (n.place_key);
