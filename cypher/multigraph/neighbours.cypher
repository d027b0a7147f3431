// An entity's neighbours in the graph of $relation, or for null in that of any. $direction is out, in or both.
// The relations in $symmetric read both ways. With $unlabelled, any arc makes a neighbour. The degree is their number.
MATCH (e:Entity {kb_id: $entity})-[a:ARC]-(other) USING INDEX SEEK e:Entity(kb_id)
WHERE size(a.kb_id) > 0 AND other <> e
WITH other, [coalesce(a.relations, []), coalesce(a.inverse_relations, [])] AS labels, toInteger(endNode(a) = e) AS back
WITH other, labels[back] AS leaving, labels[1 - back] AS reaching
WHERE $unlabelled
   OR any(r IN leaving WHERE r = coalesce($relation, r) AND ($direction <> 'in' OR r IN $symmetric))
   OR any(r IN reaching WHERE r = coalesce($relation, r) AND ($direction <> 'out' OR r IN $symmetric))
WITH DISTINCT other
WITH other ORDER BY other.kb_id
RETURN count(other) AS degree,
       collect(CASE WHEN $listed THEN other {.kb_id, .name, .type, .aliases, .documents, .value, .external_id} END) AS neighbours
