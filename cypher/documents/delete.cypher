// A document that the user has linked to is released: it keeps its name and loses its text and metadata.
UNWIND $ids AS id
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
REMOVE d.kb_id, d.text, d.parse, d.tags, d.fully_tagged, d.partly_unread, d.pages, d.chars, d.version, d.revision, d.stamp,
       d.source_key, d.place_key, d.also_in, d.links, d.rivals, d.metadata, d.metadata_json, d.other_metadata,
       d.arcs, d.progress, d.relinked, d.retyped, d.decisions, d.sentence_keys
WITH d WHERE NOT EXISTS { (d)--() }
DELETE d
