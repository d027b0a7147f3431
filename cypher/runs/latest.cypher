MATCH (r:KbRun)
WHERE r.kb_id IS NOT NULL AND ($command IS NULL OR r.command = $command)
WITH r ORDER BY r.started DESC, r.kb_id LIMIT $limit
RETURN properties(r) AS run, (timestamp() - r.seen) / 1000.0 AS silence
