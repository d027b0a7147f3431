CALL db.awaitIndex($name, 604800)
