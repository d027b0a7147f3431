"""Known facts and verdicts."""

import json

BIRTH = "Ingrid Solberg was born in Oslo."
VISIT = "Priya Raman flew to Berlin."


def known(tmp_path, *rows):
    path = tmp_path / "known.csv"
    path.write_text("\n".join(["head,relation,tail", *rows]))
    return path


def test_known_facts_are_arcs_with_no_sentence(kb, add, cypher, tmp_path):
    add(a=BIRTH, b=VISIT)
    rows = ["ingrid solberg,Lives in,Berlin", "Priya Raman,lives_in,Atlantis", "Nobody Atall,lives_in,Nowhere"]
    report = kb.import_file(known(tmp_path, *rows))
    assert (report.rows, report.matched, report.half_matched) == (3, 1, 1)
    assert cypher(
        "MATCH (h)-[a:ARC {imported: true}]->(t) RETURN h.name AS h, a.relations AS r, t.name AS t, a.sentence AS s"
    ) == [{"h": "Ingrid Solberg", "r": ["lives_in"], "t": "Berlin", "s": None}]
    [fact] = kb.facts(relation="lives_in")
    assert (fact.imported, fact.support, fact.evidence, fact.confidence) == (True, 0, (), 1)


def test_known_facts_come_and_go_with_their_entities(kb, add, snapshot, wipe, tmp_path):
    path = known(tmp_path, "Ingrid Solberg,lives_in,Berlin")
    add(a=BIRTH, b=VISIT)
    kb.import_file(path)
    imported_last = snapshot()
    wipe()
    kb.import_file(path)
    dormant = snapshot()
    add(a=BIRTH, b=VISIT)
    assert snapshot() == imported_last
    kb.remove(["a", "b"])
    assert snapshot() == dormant


def test_importing_again_replaces_and_remove_takes_out(kb, add, triples, snapshot, tmp_path):
    add(a=BIRTH, b=VISIT)
    before = snapshot()
    kb.import_file(known(tmp_path, "Ingrid Solberg,lives_in,Berlin"))
    kb.import_file(known(tmp_path, "Priya Raman,lives_in,Oslo"))
    assert triples("lives_in") == {("Priya Raman", "lives_in", "Oslo")}
    kb.remove(tmp_path / "known.csv")
    assert snapshot() == before


def test_an_undeclared_relation_imports_nothing(cli, cypher, tmp_path):
    result = cli("import", known(tmp_path, "A,lives_in,B", "A,sponsors,B"), status=1)
    assert '[relations."sponsors"]' in result.stderr
    assert not cypher("MATCH (n:KbKnown) RETURN n")


def test_facts_already_in_the_database_can_be_imported(cli, add, cypher, triples):
    add(a=BIRTH, b=VISIT)
    cypher("CREATE (:Person {label: 'Priya Raman'})-[:`has home`]->(:City {label: 'Oslo'})")
    arguments = ["import", "--relationship", "has home", "--relation", "lives_in"]
    assert "--name-property" in cli(*arguments, status=1).stderr
    assert "1 matched" in cli(*arguments, "--name-property", "label").stdout
    assert triples("lives_in") == {("Priya Raman", "lives_in", "Oslo")}


def test_a_verdict_outranks_votes_and_lies_dormant_without_its_sentence(kb, add, triples, tmp_path):
    verdicts = [
        {"text": BIRTH, "head": "Ingrid Solberg", "tail": "Oslo", "relation": "born_in", "holds": False},
        {"text": VISIT, "head": "Raman", "tail": "Berlin", "relation": "lives_in"},
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, verdicts)))
    add(a=BIRTH)
    kb.import_file(tmp_path / "labels.jsonl")
    kb.extract()
    assert not triples()
    add(a=f"It rained all day. {BIRTH}", b=f"The sun came out. {VISIT}")
    assert triples() == {("Priya Raman", "lives_in", "Berlin")}
    assert kb.explain("Berlin", "lives_in")[0].grounds[0].verdict
    kb.merge_entities("Priya Raman", "Ingrid Solberg")
    assert triples() == {("Ingrid Solberg", "lives_in", "Berlin")}
    kb.remove(tmp_path / "labels.jsonl")
    kb.extract()
    assert triples() == {("Ingrid Solberg", "born_in", "Oslo")}


def test_a_gazetteer_and_known_facts_as_a_spreadsheet_saves_them(kb, add, configure, tmp_path):
    (kb.folder / "names.csv").write_text("name,type\nHalden Marine,Company\n")
    configure('[text]\ngazetteer = "names.csv"')
    add(a="Halden Marine is headquartered in Oslo. On 4 March 1952, Ingrid Solberg wrote a letter.")
    (facts := tmp_path / "known.csv").write_text("head,relation,tail\nIngrid Solberg,born on,19057\n")
    assert kb.import_file(facts).matched == 1
    assert {fact.relation for fact in kb.facts()} == {"headquartered_in", "born_on"}
