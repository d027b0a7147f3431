// Only the local server is copied, and its release has id(). Being small integers, ids can index an array.
MATCH (n)
RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties
