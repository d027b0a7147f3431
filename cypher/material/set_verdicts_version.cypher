MATCH (root:KbRoot {kb_id: $root})
SET root.verdicts = CASE WHEN EXISTS { (:KbVerdict) } THEN $version END
