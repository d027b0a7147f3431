// Conflicts
// Facts that hold at once where there is one holder at a time: two chief executives, two dates of birth.
// Rivals stand together, each with its best sentence.
MATCH (c:KbClaim {conflict: true})
MATCH (head:Entity {kb_id: c.head}), (tail:Entity {kb_id: c.tail})
RETURN head.name AS head, c.relation AS relation, tail.name AS tail, c.title AS title, c.periods AS periods,
       c.confidence AS confidence, c.sentence AS sentence, c.document AS document
ORDER BY CASE WHEN c.single_value THEN [head, c.head] ELSE [tail, c.tail] END, relation, c.post, confidence DESC, tail LIMIT 200
