"""Every Cypher query, one to a file. Installed as `kbbuilder.cypher`."""
