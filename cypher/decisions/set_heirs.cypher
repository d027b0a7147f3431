MATCH (root:KbRoot {kb_id: $root})
SET root.heirs = $heirs
