// How many entities have rival values for a relation, and the best attested of them.
MATCH (c:KbClaim {conflict: true})
UNWIND CASE WHEN c.symmetric THEN [[c.head, ''], [c.tail, '']]
            ELSE CASE WHEN c.single_value THEN [[c.head, '']] ELSE [] END
               + CASE WHEN c.single_head THEN [[c.tail, 'tail ' + coalesce(c.post, '')]] ELSE [] END END AS contest
WITH contest, c ORDER BY c.support DESC, c.confidence DESC, c.kb_id
WITH contest[0] AS entity, contest[1] AS side, c.relation AS relation, collect(c.kb_id) AS ids, sum(c.support) AS support
WHERE size(ids) > 1
WITH * ORDER BY support DESC, entity, relation, side
WITH collect({entity: entity, relation: relation, rivals: size(ids), facts: ids[..$rivals]}) AS conflicts
RETURN size(conflicts) AS total, conflicts[..$limit] AS first
