UNWIND $entities AS entity
MATCH (n:KbDecision {entity: entity}) USING INDEX SEEK n:KbDecision(entity)
RETURN properties(n) AS decision
