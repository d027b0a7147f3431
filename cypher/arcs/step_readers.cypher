// The documents that are shown the steps of these entities.
CALL () {
  UNWIND $keys AS key
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(step_from) WHERE a.step_from STARTS WITH key
  RETURN left(a.kb_id, $id_length) AS id
  UNION
  UNWIND $keys AS key
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(step_to) WHERE a.step_to = key
  RETURN left(a.kb_id, $id_length) AS id
}
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN d.kb_id AS kb_id, d.stamp AS stamp, d.chars AS chars
