// The claims at either end of these entities. A symmetric one counts as leading out of both.
UNWIND $ids AS id
CALL (id) {
  MATCH (c:KbClaim {head: id}) USING INDEX SEEK c:KbClaim(head)
  RETURN c, c.tail AS other, true AS outgoing
  UNION ALL
  MATCH (c:KbClaim {tail: id}) USING INDEX SEEK c:KbClaim(tail)
  RETURN c, c.head AS other, c.symmetric AS outgoing
}
RETURN id, c.relation AS relation, other, outgoing, c.believed AS believed
