MATCH (r:KbRun)
WHERE r.kb_id IS NOT NULL
RETURN r.kb_id AS kb_id, r.places AS places, r.refusals AS refusals, r.error AS error
