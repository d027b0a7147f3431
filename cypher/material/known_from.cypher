MATCH (n:KbKnown {source: $source})
RETURN n.kb_id AS kb_id
