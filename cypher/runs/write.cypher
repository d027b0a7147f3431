MERGE (r:KbRun {kb_id: $id})
SET r += $properties, r.seen = timestamp(),
    r.gained = coalesce(r.gained, 0) + $gained, r.lost = coalesce(r.lost, 0) + $lost
