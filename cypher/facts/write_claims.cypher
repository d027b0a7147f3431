// A row is a claim, and the arcs whose sentences it shows. Those of a path go from its head to its tail.
UNWIND $claims AS row
WITH row[0] AS claim, COLLECT {
  UNWIND row[1] AS id
  MATCH (first)-[a:ARC {kb_id: id}]->(second) USING INDEX SEEK a:ARC(kb_id)
  RETURN a ORDER BY size(row[1]) > 1 AND NOT row[0].head IN [first.kb_id, second.kb_id]
} AS arcs
MERGE (c:KbClaim {kb_id: claim.kb_id})
SET c = claim, c += CASE WHEN arcs = [] THEN {} WHEN claim.inferred THEN {path: [a IN arcs | a.sentence]}
                         ELSE {sentence: arcs[0].sentence, document: arcs[0].document} END
