// A passage is its document's id and its text.
UNWIND $passages AS passage
RETURN COLLECT {
  MATCH (d:Document {kb_id: passage[0]})-[:MENTIONS]->(e:Entity) USING INDEX SEEK d:Document(kb_id)
  WHERE e.kb_id IS NOT NULL AND NOT e.type IN $values
  WITH e, [name IN [e.name] + e.aliases WHERE passage[1] CONTAINS name][0] AS form
  WHERE form IS NOT NULL
  RETURN [e.kb_id, e.name, e.type, e.documents, form]
} AS entities
