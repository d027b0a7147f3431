// root.known is absent when there are no known facts, and otherwise says what their arcs were derived from.
MATCH (root:KbRoot {kb_id: $root})
WHERE $expected IS NULL OR root.known = $expected
SET root.known = CASE WHEN EXISTS { (:KbKnown) } THEN $stamp END
