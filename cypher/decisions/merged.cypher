UNWIND $prefixes AS prefix
MATCH (n:KbDecision) USING INDEX SEEK n:KbDecision(entity)
WHERE n.entity STARTS WITH prefix AND n.kind = 'merge'
RETURN prefix, n.entity AS entity
