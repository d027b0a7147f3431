// Conflicts
// Current facts with a rival, where a relation has one value at a time: two chief executives, two dates of birth.
// Rivals stand together, each with its best sentence.
MATCH (c:KbClaim {conflict: true})
MATCH (head:Entity {kb_id: c.head}), (tail:Entity {kb_id: c.tail})
RETURN head.name AS head, c.relation AS relation, tail.name AS tail, c.confidence AS confidence,
       c.sentence AS sentence, c.document AS document
ORDER BY head, c.head, relation, confidence DESC, tail LIMIT 200
