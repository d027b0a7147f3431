UNWIND $ids AS id
WITH id
WHERE EXISTS { MATCH (c:KbClaim {head: id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
   OR EXISTS { MATCH (c:KbClaim {tail: id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed }
RETURN id
