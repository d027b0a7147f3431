MERGE (root:KbRoot {kb_id: $root})
SET root.format = CASE WHEN root.format > $format THEN root.format ELSE $format END
