RETURN COUNT { (n:Document) WHERE n.kb_id IS NOT NULL } AS documents,
       COUNT { (n:Entity) WHERE n.kb_id IS NOT NULL } AS entities,
       COUNT { ()-[a:ARC]->() WHERE a.kb_id IS NOT NULL } AS arcs
