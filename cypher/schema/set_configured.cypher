MATCH (root:KbRoot {kb_id: $root})
SET root.configured = CASE WHEN $configured THEN true END
