UNWIND $evidence AS row
CREATE (v:KbEvidence)
SET v = row
