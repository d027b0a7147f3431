// Every writer takes this lock first and holds it until it commits, so what it then reads stays true.
MATCH (root:KbRoot {kb_id: $root})
SET root.lock = true
REMOVE root.lock
RETURN root.format AS format
