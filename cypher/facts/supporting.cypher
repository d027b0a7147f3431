// Which of these sentences count towards the support of their claims.
UNWIND $sentences AS sentence
WITH sentence WHERE EXISTS {
  MATCH (v:KbEvidence {claim: sentence[0]}) USING INDEX SEEK v:KbEvidence(claim)
  WHERE v.origin = 'stated' AND v.believed = sentence[1]
}
RETURN sentence[0] AS claim
