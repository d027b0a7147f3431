MATCH (head)-[r]->(tail)
RETURN id(head) AS head, id(tail) AS tail, type(r) AS type, properties(r) AS properties
