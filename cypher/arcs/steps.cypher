UNWIND $ids AS id
MATCH (head)-[a:ARC {kb_id: id}]->(tail) USING INDEX SEEK a:ARC(kb_id)
MATCH (d:Document {kb_id: left(id, $id_length)}) USING INDEX SEEK d:Document(kb_id)
RETURN id, [head.kb_id, tail.kb_id] AS ends, a.mentions AS mentions, d.pages AS pages, a.refuted AS refuted,
       a {.document, .sentence, .head, .tail, title: d.title, date: d.date, url: d.url} AS step
