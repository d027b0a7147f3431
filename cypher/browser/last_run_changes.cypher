// What the last run changed
// Up to 100 each of the facts gained and lost, in the last run that listed any. `remove` and killed runs list none.
MATCH (r:KbRun)
WHERE r.kb_id IS NOT NULL AND size(r.gained_claims) + size(r.lost_relations) > 0
WITH r ORDER BY r.started DESC LIMIT 1
CALL (r) {
  UNWIND r.gained_claims AS id
  MATCH (c:KbClaim {kb_id: id})
  RETURN 'gained' AS change, c.head AS head_id, c.relation AS relation, c.tail AS tail_id, c
  UNION ALL
  UNWIND range(0, size(r.lost_relations) - 1) AS i
  RETURN 'lost' AS change, r.lost_heads[i] AS head_id, r.lost_relations[i] AS relation, r.lost_tails[i] AS tail_id, null AS c
}
OPTIONAL MATCH (head:Entity {kb_id: head_id})
OPTIONAL MATCH (tail:Entity {kb_id: tail_id})
RETURN r.command + '\n' + toString(r.started) AS run, change,
       coalesce(head.name, '(gone)') + '\n' + relation + '\n' + coalesce(tail.name, '(gone)') AS fact,
       CASE WHEN c.inferred THEN {inferred_from: c.path} WHEN c.imported AND c.sentence IS NULL THEN {imported: true}
            ELSE c {.sentence, .document} END AS source
