// Who owns what
// An entity's current owners and holdings, through up to five steps: the nearest 50 facts each way.
WITH "Halden Marine" AS name
CALL db.index.fulltext.queryNodes('kb_names', '"' + replace(replace(name, '\\', ' '), '"', ' ') + '"') YIELD node AS entity
WHERE entity.kb_id IS NOT NULL
WITH entity ORDER BY toLower(entity.name) = toLower(name) DESC, entity.documents DESC, entity.kb_id LIMIT 1
UNWIND reduce(above = [], step IN range(1, 5) | COLLECT {
  UNWIND [entity] + [f IN above | endNode(f)] AS unit
  MATCH (unit)-[f:OWNED_BY {former: false}]->() WHERE size(f.kb_id) > 0
  RETURN DISTINCT f LIMIT 50
}) + reduce(below = [], step IN range(1, 5) | COLLECT {
  UNWIND [entity] + [f IN below | startNode(f)] AS owner
  MATCH (owner)<-[f:OWNED_BY {former: false}]-() WHERE size(f.kb_id) > 0
  RETURN DISTINCT f LIMIT 50
}) AS fact
RETURN DISTINCT startNode(fact) AS head, fact, endNode(fact) AS tail
