CALL db.info() YIELD id
MATCH (root:KbRoot {kb_id: $root})
RETURN id AS store, root.settings AS settings, coalesce(root.folders, []) AS folders,
       coalesce(root.configured, false) AS configured
