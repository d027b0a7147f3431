MATCH (r:KbRun {command: $command})
WHERE r.kb_id IS NOT NULL
WITH r ORDER BY r.started DESC SKIP $keep
DETACH DELETE r
