// The documents with an arc that touches one of these entities or joins one of these pairs.
// They are given by their first keys. A document that is found by a clash of keys is merely read again.
CALL () {
  UNWIND $entities AS key
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(head_key) WHERE key <= a.head_key < key + $ranks
  RETURN left(a.kb_id, $id_length) AS id
  UNION
  UNWIND $entities AS key
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(tail_key) WHERE key <= a.tail_key < key + $ranks
  RETURN left(a.kb_id, $id_length) AS id
  UNION
  UNWIND $pairs AS key
  MATCH ()-[a:ARC]->() USING INDEX SEEK a:ARC(pair_key) WHERE key <= a.pair_key < key + $ranks
  RETURN left(a.kb_id, $id_length) AS id
}
MATCH (d:Document {kb_id: id}) USING INDEX SEEK d:Document(kb_id)
RETURN d.kb_id AS kb_id, d.stamp AS stamp, d.chars AS chars
