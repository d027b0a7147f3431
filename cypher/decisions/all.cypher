MATCH (n:KbDecision)
RETURN properties(n) AS decision
ORDER BY n.summary, n.kb_id
