"""People's decisions about entities, and the user's own entities."""

import json

import pytest

from kbbuilder.records import Document

TEXTS = {
    "a": "Ingrid Solberg was born in Trondheim.",
    "b": "Inge Solberg lives in Bergen. Inge Solberg married Tomas Lindqvist.",
}


def test_a_merge_moves_the_facts_survives_reingestion_and_can_be_undone(cli, kb, add, triples, snapshot):
    add(**TEXTS)
    before = snapshot()
    decision = json.loads(cli("entity", "merge", "Inge Solberg", "Ingrid Solberg", "--json").stdout)
    merged = snapshot()
    assert ("Ingrid Solberg", "lives_in", "Bergen") in triples(entity="Inge Solberg")
    [entity] = kb.search_entities("solberg")
    assert (entity.name, entity.aliases, entity.documents) == ("Ingrid Solberg", ("Inge Solberg",), 2)
    kb.remove(["a", "b"])
    add(**TEXTS)
    assert snapshot() == merged
    assert decision["kb_id"] in cli("entity", "decisions").stdout
    cli("entity", "undo", decision["kb_id"])
    assert snapshot() == before


def test_clashing_birth_dates_suggest_a_split_which_ends_the_conflict(cli, kb, add, triples, snapshot):
    add(a="John Ellery was born in 1802.", b="John Ellery was born in 1951.", c="John Ellery lives in Leeds.")
    before = snapshot()
    [suggestion] = [each for each in kb.suggest_entities() if each.action == "split"]
    assert suggestion.reason == "born on 1802 in a; but on 1951 in b"
    split = kb.split_entity("John Ellery", ["b", "c"])
    assert not kb.facts(conflicts=True)
    assert not kb.suggest_entities()
    assert "2 entities are called 'John Ellery'" in cli("entity", "rename", "John Ellery", "X", status=1).stderr
    renaming = kb.rename_entity(split.into, "John Ellery (painter)")
    assert {tail for _, _, tail in triples(entity=split.into)} == {"1951", "Leeds"}
    assert {head for head, _, _ in triples()} == {"John Ellery", "John Ellery (painter)"}
    kb.undo(split.kb_id)
    kb.undo(renaming.kb_id)
    assert snapshot() == before


def test_a_split_that_was_merged_back_can_be_made_again(kb, add):
    add(a="John Ellery was born in 1802.", b="John Ellery was born in 1951.")
    split = kb.split_entity("John Ellery", ["b"])
    kb.merge_entities(split.into, split.entity)
    assert len(kb.search_entities("Ellery")) == 1
    kb.split_entity("John Ellery", ["b"], "John Ellery the Younger")
    assert len(kb.search_entities("Ellery")) == 2


def test_a_new_name_survives_reingestion(kb, add, triples):
    add(a=TEXTS["a"])
    kb.rename_entity("Trondheim", "Nidaros")
    kb.remove("a")
    add(a=TEXTS["a"])
    assert triples(entity="nidaros") == triples(entity="Trondheim") == {("Ingrid Solberg", "born_in", "Nidaros")}


def misread(kb, configure, *rows):
    """Has a gazetteer give these names their types and spans, as another model might."""
    (kb.folder / "names.csv").write_text("\n".join(["name,type", *rows]))
    configure('[text]\ngazetteer = "names.csv"')


def test_facts_follow_a_new_type_which_lasts_and_can_be_undone(cli, kb, add, triples, snapshot, wipe, tmp_path):
    texts = {"a": "Halden Marine Inc. is headquartered in Bergen.", "b": TEXTS["a"]}
    add(**texts)
    before, facts = snapshot(), triples()
    assert len(facts) == 2
    cli("entity", "retype", "Halden Marine", "person")
    decision = kb.retype_entity("Ingrid Solberg", "company")
    assert [kb.find_entity(name).type for name in ("Halden Marine", "Ingrid Solberg")] == ["PERSON", "ORG"]
    assert facts.isdisjoint(triples())
    retyped = snapshot()
    kb.export_decisions(tmp_path / "decisions.jsonl")
    wipe()
    kb.import_file(tmp_path / "decisions.jsonl")
    add(**texts)
    assert snapshot() == retyped
    kb.undo(decision.kb_id)
    kb.undo(kb.retype_entity("Halden Marine", "ORG").kb_id)
    assert snapshot() == before
    assert "the types are CONCEPT, EVENT" in cli("entity", "retype", "Bergen", "DATE", status=1).stderr


def test_a_company_that_was_read_as_a_person_gains_its_facts(kb, add, triples, configure):
    misread(kb, configure, "Halden Marine Inc.,PERSON")
    add(a="Halden Marine Inc. is headquartered in Bergen.", b="Halden Marine Inc. is headquartered in Oslo.")
    assert not triples("headquartered_in")
    kb.retype_entity("Halden Marine", "ORG")
    split = kb.split_entity("Halden Marine", ["b"])
    assert {tail for _, _, tail in triples("headquartered_in")} == {"Bergen", "Oslo"}
    kb.retype_entity(split.entity, "PERSON")
    assert {tail for _, _, tail in triples("headquartered_in")} == {"Oslo"}


@pytest.mark.parametrize("way", ["crash", "edit"])
def test_decisions_follow_entities_whose_ids_and_spans_change(
    kb, add, triples, configure, snapshot, wipe, tmp_path, monkeypatch, way
):
    texts = {
        "old": "Tidewell Engines Inc. is headquartered in Leeds.",
        "new": "Priya Raman founded Brightwater Propulsion Inc.",
        "one": "Daniel Okafor was born in Lagos.",
        "two": "Daniel Okafor was born in Toronto.",
    }
    misread(kb, configure, "Tidewell,PERSON", "Brightwater,ORG", "Okafor,PERSON", "Leeds,GPE")
    add(**texts)
    kb.merge_entities("Tidewell", "Brightwater")
    kb.rename_entity("Brightwater", "Brightwater Group")
    kb.split_entity("Okafor", ["two"], "Daniel Okafor (painter)")
    kb.retype_entity("Leeds", "LOC")
    ids = {each.entity for each in kb.decisions()}
    configure("")
    if way == "edit":
        texts = {id: f"It rained all day. {text}" for id, text in texts.items()}
        add(extract=False, **texts)
    if way == "crash":
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr("kbbuilder.graph.heirs.inherit", lambda _: 1 / 0)
            kb.extract()
    kb.extract()
    assert len(ids - {each.entity for each in kb.decisions()}) == 4
    assert triples() >= {
        ("Brightwater Group", "headquartered_in", "Leeds"),
        ("Brightwater Group", "founded_by", "Priya Raman"),
        ("Daniel Okafor", "born_in", "Lagos"),
        ("Daniel Okafor (painter)", "born_in", "Toronto"),
    }
    assert kb.find_entity("Leeds").type == "LOC"
    followed = snapshot()
    kb.export_decisions(tmp_path / "decisions.jsonl")
    wipe()
    add(**texts)
    kb.import_file(tmp_path / "decisions.jsonl")
    assert snapshot() == followed


def test_a_decision_does_not_spread_to_a_better_known_entity(cli, kb, add, configure):
    misread(kb, configure, "in Bergen,GPE")
    add(a="Priya Raman lives in Bergen.", b="Ingrid Solberg left Bergen.", c="Owen Pryce visited Bergen.")
    kb.rename_entity("in Bergen", "Bergen County")
    configure("")
    assert "rename in Bergen to Bergen County, was not carried over" in cli("extract").stderr
    assert [(each.name, each.documents) for each in kb.search_entities("Bergen")] == [("Bergen", 3)]


def test_likely_duplicates_are_suggested_not_merged(cli, add):
    add(a="Ingrid Marie Solberg was born in Trondheim.", b="Ingrid Solberg lives in Bergen.")
    output = cli("entity", "suggest").stdout
    assert all(words in output for words in ("merge?", "Ingrid Marie Solberg (PERSON", "Ingrid Solberg (PERSON"))


def test_one_company_is_one_node_whatever_the_order(kb, snapshot, wipe):
    names = ["Acme Inc.", "ACME Incorporated", "Acme"]
    documents = [Document.of_record("test", name, f"Priya Raman founded {name} in 1990.") for name in names]
    graphs = []
    for order in (documents, documents[::-1]):
        wipe()
        for document in order:
            kb.ingest_documents([document])
        graphs.append(snapshot())
    assert graphs[0] == graphs[1]
    assert [entity.documents for entity in kb.search_entities("acme")] == [3]


def test_a_gazetteer_takes_effect_on_stored_documents(kb, add, configure):
    add(a="Halden Marine Inc. makes the tidecutter in Bergen.")
    (kb.folder / "products.csv").write_text("id,name,type,aliases\nP-7,Tidecutter 7,PRODUCT,tidecutter\n")
    configure('[text]\ngazetteer = "products.csv"')
    kb.extract()
    assert [(e.name, e.type, e.external_id) for e in kb.search_entities("P-7")] == [("Tidecutter 7", "PRODUCT", "P-7")]
    (kb.folder / "products.csv").write_text("id,name,type,aliases\nP-8,Wavehopper,PRODUCT,\n")
    assert kb.status().pending == 1
    kb.extract()
    assert not kb.search_entities("P-7")


def test_concept_mode_takes_effect_on_stored_documents(kb, add, configure):
    add(a="Decision trees are used for fraud detection.")
    assert not kb.search_entities("fraud")
    configure("[text]\nconcepts = true")
    kb.extract()
    assert [entity.type for entity in kb.search_entities("fraud")] == ["CONCEPT"]
