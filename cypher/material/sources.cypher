CALL () { MATCH (n:KbKnown) RETURN n UNION ALL MATCH (n:KbVerdict) RETURN n }
RETURN DISTINCT n.source AS source
