MATCH (root:KbRoot {kb_id: $root})
RETURN root.heirs AS heirs
