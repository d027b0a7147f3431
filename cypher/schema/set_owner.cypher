MATCH (root:KbRoot {kb_id: $root})
SET root.settings = $settings, root.folders = $folders
REMOVE root.configured
