MATCH (n:KbDecision) USING INDEX SEEK n:KbDecision(claim)
WHERE n.claim > $after
RETURN n.claim AS claim, properties(n) AS decision ORDER BY n.claim LIMIT $limit
