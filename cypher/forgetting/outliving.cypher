// Verdicts that outlived a document in format 2 have no marks, so an answer is also found by the id of its document.
MATCH (n:KbVerdict)
WHERE any(mark IN n.outlived WHERE mark IN $marks)
   OR n.source = $review AND (n.document IN $names OR any(prefix IN $prefixes WHERE n.document STARTS WITH prefix))
RETURN properties(n) AS verdict
