// The documents that have, for each list of entries such as "ticker=hal", at least one of them in their metadata.
MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND all(choice IN $choices WHERE any(
  entry IN d.metadata WHERE any(wanted IN choice WHERE toLower(entry) = toLower(wanted))
))
RETURN d.kb_id AS kb_id
