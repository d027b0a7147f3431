MATCH (c:KbClaim {believed: true})
RETURN c.relation AS relation, count(*) AS facts
ORDER BY facts DESC, relation
