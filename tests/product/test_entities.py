"""People's decisions about entities, and the user's own entities."""

import json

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
