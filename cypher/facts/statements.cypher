// Up to 100 of the sentences of each claim. Two claims share one only if it says the same of when they held.
UNWIND $ids AS id
RETURN id, COLLECT {
  MATCH (v:KbEvidence) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.claim STARTS WITH id AND v.believed AND v.origin = 'stated'
  WITH v ORDER BY v.claim, v.kb_id LIMIT 100
  RETURN substring(v.claim, size(id)) + toString(v.former) + coalesce(v.valid_from, '')
} AS statements
