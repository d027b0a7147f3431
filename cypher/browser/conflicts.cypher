// Conflicts
// Facts that hold at once where there is one holder at a time: two chief executives, two dates of birth.
// Rivals stand together, each with its best sentence.
MATCH (c:KbClaim {conflict: true})
MATCH (head:Entity {kb_id: c.head}), (tail:Entity {kb_id: c.tail})
RETURN head.name + '\n' + c.relation + '\n' + tail.name + coalesce('\nas ' + c.title, '')
         + reduce(lines = '', period IN coalesce(c.periods, []) | lines + '\n' + period) AS fact, c.confidence AS confidence,
       CASE WHEN c.inferred THEN {inferred_from: c.path} WHEN c.imported AND c.sentence IS NULL THEN {imported: true}
            ELSE c {.sentence, .document} END AS source
ORDER BY CASE WHEN c.single_value THEN [head.name, c.head] ELSE [tail.name, c.tail] END, c.relation, c.post, confidence DESC, tail.name
LIMIT 200
