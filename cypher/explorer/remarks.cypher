// The next arcs that leave an entity and the next that reach it, in the order of their hashes.
CALL () {
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(head_key)
  WHERE $from <= a.head_key < $to AND head.kb_id = $entity AND right(a.kb_id, 12) > $after
  RETURN head, a, tail ORDER BY a.head_key, right(a.kb_id, 12) LIMIT $limit
  UNION ALL
  MATCH (head)-[a:ARC]->(tail) USING INDEX SEEK a:ARC(tail_key)
  WHERE $from <= a.tail_key < $to AND tail.kb_id = $entity AND right(a.kb_id, 12) > $after
  RETURN head, a, tail ORDER BY a.tail_key, right(a.kb_id, 12) LIMIT $limit
}
WITH *, right(a.kb_id, 12) AS rank ORDER BY rank LIMIT $limit
MATCH (d:Document {kb_id: left(a.kb_id, $id_length)}) USING INDEX SEEK d:Document(kb_id)
RETURN rank, head.kb_id AS first, head.name AS first_name, tail.name AS second_name,
       a {.sentence, .sentence_start, .mentions, .head, .tail,
          .relations, .inverse_relations, .phrase, .inverse_phrase} AS arc,
       d {.kb_id, .id, .title, .date, .url} AS document
ORDER BY rank
