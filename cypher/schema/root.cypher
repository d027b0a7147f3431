MATCH (root:KbRoot {kb_id: $root})
RETURN root.format AS format, root.verdicts AS verdicts, root.known AS known
