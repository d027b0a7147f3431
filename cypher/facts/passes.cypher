// The condition that other queries write as PASSES(c). A window is the first and last day on which a fact may have held.
(NOT $conflicts OR c.conflict)
AND NOT ($stated AND c.inferred)
AND ($statuses IS NULL OR CASE WHEN NOT c.believed THEN 'doubtful' WHEN c.former THEN 'former'
                               WHEN c.inferred THEN 'inferred' ELSE 'current' END IN $statuses)
AND ($as_of IS NULL OR c.windows IS NULL
     OR any(window IN c.windows WHERE left(window, 10) <= $as_of + '~' AND substring(window, 11, 10) >= $as_of))
