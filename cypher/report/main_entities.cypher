MATCH (c:KbClaim {believed: true})
UNWIND [c.head, c.tail] AS id
WITH id, count(*) AS facts, sum(c.support) AS support ORDER BY facts DESC, support DESC, id
WHERE EXISTS { MATCH (e:Entity {kb_id: id}) WHERE NOT e.type IN $passed_over }
RETURN id LIMIT $limit
