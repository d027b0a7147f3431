// Documents with their texts: by words, by entities that few documents mention, and by facts.
// With $names, a long document counts only if its title or its first words have one of them.
CALL () {
  UNWIND $queries AS query
  CALL db.index.fulltext.queryNodes('kb_texts', query, {limit: $limit}) YIELD node AS d, score
  RETURN d, score, null AS entity
  UNION ALL
  UNWIND $entities AS entity
  CALL (entity) {
    MATCH (d:Document)-[:MENTIONS]->(e:Entity {kb_id: entity}) USING INDEX SEEK e:Entity(kb_id)
    WITH d, e LIMIT $most
    WITH d, e, left(d.text, 200) AS opening
    RETURN d ORDER BY coalesce(d.title STARTS WITH e.name, false) DESC, reduce(
      first = 200, name IN [e.name] + e.aliases |
      CASE WHEN left(opening, first) CONTAINS name THEN size(split(opening, name)[0]) ELSE first END
    ), d.chars, d.kb_id LIMIT 3
  }
  RETURN d, 0.0 AS score, entity
  UNION ALL
  UNWIND $facts AS fact
  MATCH (c:KbClaim {kb_id: fact}) USING INDEX SEEK c:KbClaim(kb_id)
  UNWIND c.witnesses AS witness
  MATCH (d:Document {kb_id: left(witness, $id_length)}) USING INDEX SEEK d:Document(kb_id)
  WHERE c.inferred OR d.id = c.document
  RETURN d, 0.0 AS score, null AS entity
}
WITH d, max(score) AS score, collect(entity) AS entities
WHERE d.kb_id IS NOT NULL AND d.text IS NOT NULL AND ($names IS NULL OR d.chars <= 4000
  OR any(opening IN [coalesce(d.title, '') + left(d.text, 200)] WHERE any(name IN $names WHERE opening CONTAINS name)))
RETURN d {.kb_id, .id, .source, .text, .title, .date, .url, pages: coalesce(d.pages, [])} AS document, score, entities
ORDER BY d.kb_id
