PHRASES = """
MATCH (one:Entity)-[arc:ARC]->(other:Entity)
RETURN DISTINCT one.name AS one, other.name AS other, arc.phrase AS phrase, arc.inverse_phrase AS inverse
ORDER BY one, other
"""


def test_arcs_keep_their_phrases_and_get_new_ones_with_new_rules(kb, add, cypher, monkeypatch):
    add(a="Siemens sued Nokia in 2018.", b="Ericsson, which Jane Roe criticised, is growing.")
    wanted = [
        ("Ericsson", "Jane Roe", None, "criticised"),
        ("Nokia", "2018", None, None),
        ("Siemens", "2018", None, None),
        ("Siemens", "Nokia", "sued", None),
    ]
    assert [tuple(row.values()) for row in cypher(PHRASES)] == wanted
    cypher("MATCH ()-[arc:ARC]->() SET arc.phrase = 'outdated', arc.inverse_phrase = null")
    monkeypatch.setattr("kbbuilder.runtime.models.PHRASES_VERSION", "next")
    assert kb.status().pending == 2
    kb.extract()
    assert [tuple(row.values()) for row in cypher(PHRASES)] == wanted
