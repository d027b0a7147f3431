SHOW INDEXES YIELD name, type, state, owningConstraint, createStatement
WHERE owningConstraint IS NULL
RETURN name, type, state, createStatement AS statement
