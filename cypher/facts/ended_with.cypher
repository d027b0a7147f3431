// The believed claims about each entity that a fact of this relation, such as its death, would end.
UNWIND $endings AS ending
CALL (ending) {
  MATCH (c:KbClaim {head: ending[0]}) USING INDEX SEEK c:KbClaim(head)
  RETURN c
  UNION ALL
  MATCH (c:KbClaim {tail: ending[0]}) USING INDEX SEEK c:KbClaim(tail)
  RETURN c
}
WITH c, ending WHERE c.believed AND ending[1] IN c.ends_with
RETURN DISTINCT properties(c) AS claim
