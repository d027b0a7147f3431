UNWIND $rows AS row
MATCH (head) WHERE id(head) = row.head
MATCH (tail) WHERE id(tail) = row.tail
CREATE (head)-[r:$(row.type)]->(tail)
SET r = row.properties
