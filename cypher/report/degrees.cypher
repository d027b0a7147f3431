UNWIND $ids AS id
RETURN id, COUNT { MATCH (c:KbClaim {head: id}) USING INDEX SEEK c:KbClaim(head) WHERE c.believed }
         + COUNT { MATCH (c:KbClaim {tail: id}) USING INDEX SEEK c:KbClaim(tail) WHERE c.believed } AS facts
