UNWIND $claims AS claim
MATCH (n:KbDecision {claim: claim}) USING INDEX SEEK n:KbDecision(claim)
RETURN claim, properties(n) AS decision
