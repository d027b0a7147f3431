"""The graph stores the arcs that could mean something, and any other only while something asks for it."""

import json
from pathlib import Path

import pytest

from kbbuilder.graph import documents, keys, labelling, neighbours
from kbbuilder.records import arcs_of
from kbbuilder.records.pruning import plausible_arcs, stored_neighbourhood
from kbbuilder.usecases.building.keeping import FAINT

EXAMPLES = Path(__file__).parents[2] / "examples"
APPOINTED = "In 2011, Ingrid Solberg, a lawyer, became president of Halden Marine."
ROUTE = "The ship calls at Oslo, Bergen, Turin, Lisbon, Hamburg and Dublin."
NEXT_POST = """
[relations.leads_on_to]
head = ["ROLE"]
tail = ["ROLE"]
"""


def pairs(arcs):
    return [(arc.head.text, arc.tail.text) for arc in arcs]


def stored(cypher):
    return {(row["h"], row["t"]) for row in cypher("MATCH (h)-[:ARC]->(t) RETURN h.name AS h, t.name AS t")}


def test_two_roles_and_a_role_with_a_date_are_not_plausible(parse):
    found = parse(APPOINTED)
    idle = {("lawyer", "president"), ("2011", "lawyer"), ("2011", "president")}
    assert idle <= {*pairs(arcs_of("", found))}
    kept = {*pairs(plausible_arcs("", found))}
    assert idle.isdisjoint(kept)
    assert {("Ingrid Solberg", "lawyer"), ("Ingrid Solberg", "Halden Marine"), ("2011", "Ingrid Solberg")} <= kept


def test_only_near_items_of_a_list_are_plausible(parse):
    kept = pairs(plausible_arcs("", parse(ROUTE)))
    assert ("Oslo", "Bergen") in kept and ("Oslo", "Dublin") not in kept


def test_a_job_title_is_joined_to_its_holder_alone(parse):
    found = parse("Ingrid Solberg, a lawyer, telephoned Priya Raman.")
    assert ("lawyer", "Priya Raman") in pairs(arcs_of("", found))
    assert {*pairs(plausible_arcs("", found))} == {("Ingrid Solberg", "lawyer"), ("Ingrid Solberg", "Priya Raman")}


def test_far_names_are_joined_unless_others_stand_between(parse):
    far = "The friends of Ingrid Solberg said that {} had talked about leaving for the coast near Lisbon."
    assert ("Ingrid Solberg", "Lisbon") in pairs(plausible_arcs("", parse(far.format("some tourists"))))
    crowded = pairs(plausible_arcs("", parse(far.format("Priya Raman and Omar Haddad"))))
    assert ("Ingrid Solberg", "Lisbon") not in crowded and ("Omar Haddad", "Lisbon") in crowded


@pytest.mark.parametrize("clashing", [False, True])
def test_training_and_predict_are_shown_the_samples_that_a_build_is(kb, add, cypher, monkeypatch, clashing):
    if clashing:  # Every entity and pair has the same sixteen keys.
        monkeypatch.setattr(keys, "_HASH_DIGITS", 0)
        monkeypatch.setattr(keys, "_RANK_DIGITS", 1)
    add(a=f"{APPOINTED} {ROUTE}")
    database, ids = kb._connection.database(), [row["id"] for row in cypher("MATCH (d:Document) RETURN d.kb_id AS id")]
    [document] = database.read(documents.with_arcs, ids)
    sampled = database.read(neighbours.sample, [arc.pair for arc in document.arcs])
    expected = stored_neighbourhood(document.arcs)
    assert {entity: links for entity, links in sampled.incident.items() if links} == expected.incident
    assert {pair: links for pair, links in sampled.parallel.items() if links} == expected.parallel
    assert len(expected.parallel) < len(sampled.parallel)


def test_a_sentence_that_names_someone_twice_is_one_piece_of_evidence(kb, add, cypher):
    add(a="Ingrid Solberg said that she was born in Oslo.")
    assert [found.head.text for found in kb.predict_documents("Ingrid Solberg said that she was born in Oslo.")][1:]
    [fact] = kb.facts(relation="born_in")
    assert len(fact.evidence) == len(cypher("MATCH ()-[a:ARC]->() RETURN a")) == 1


def test_evidence_marks_the_facts_own_head_and_tail_in_its_arcs_sentence(kb, add):
    add(a=(text := "It rained all day. Halden Marine acquired Voltara Batteries."))
    [evidence] = kb.facts(relation="owned_by")[0].evidence
    assert [text[slice(*span)] for span in (evidence.head, evidence.tail)] == ["Voltara Batteries", "Halden Marine"]
    assert (evidence.document, evidence.sentence) == ("a", text[evidence.sentence_start :])


def test_a_step_in_a_very_long_sentence_says_where_that_starts(kb, add):
    long = f"After {'a long day and ' * 50}a short night, the ship reached Tarnvik, a town in Rogaland."
    add(a=(text := f"It rained. {long} Rogaland is a county in Norway."))
    steps = [step for fact in kb.facts(status="inferred") for step in fact.path if step.sentence.startswith("…")]
    assert {step.sentence_start for step in steps} == {text.index(long)}
    assert {piece.text for piece in steps[0].pieces() if piece.role} == {"Tarnvik", "Rogaland"}


def test_a_second_phrase_for_the_same_two_entities_keeps_its_arc(add, cypher):
    add(a="Ingrid Solberg joined Halden Marine in 2005, and she became chairman of Halden Marine in 2010.")
    rows = cypher("MATCH ({name: 'Ingrid Solberg'})-[a:ARC]->({name: 'Halden Marine'}) RETURN a.phrase AS phrase")
    assert {"joined", "became chairman of"} <= {row["phrase"] for row in rows}


def test_an_arc_that_is_kept_for_its_phrase_repeats_no_evidence(kb, add):
    add(a="Ingrid Solberg joined Halden Marine in 2005, and she became chairman of Halden Marine in 2010.")
    assert {len(fact.evidence) for fact in kb.facts(stated=True)} == {1}


def test_faint_readings_are_stored_only_if_the_config_would_believe_them(kb, add, configure, cypher):
    def faintest():
        votes = cypher("MATCH ()-[a:ARC]->() UNWIND a.votes AS vote RETURN vote")
        facts = kb.facts(min_confidence=0)
        return min(json.loads(row["vote"])["score"] for row in votes), min(fact.confidence for fact in facts)

    text = "".join(path.read_text() for path in sorted(EXAMPLES.glob("*.txt")))
    assert any(found.confidence < FAINT for found in kb.predict_documents(text, min_confidence=0.1))
    add(a=text)
    assert min(faintest()) >= FAINT
    configure("min_confidence = 0.1")
    kb.extract()
    assert max(faintest()) < FAINT


@pytest.mark.parametrize("verdict", ["confirm", "reject"])
def test_a_verdict_on_a_fact_reaches_its_faint_readings_in_any_order(kb, add, configure, snapshot, tmp_path, verdict):
    configure("min_confidence = 0.1")
    add(a="".join(path.read_text() for path in sorted(EXAMPLES.glob("*.txt"))))
    fact = next(each for each in kb.facts(stated=True) if each.confidence < FAINT)
    getattr(kb, verdict)(fact.kb_id)
    configure("")
    kb.extract()
    [judged] = kb.explain(fact.kb_id)
    assert judged.fact.confidence == (verdict == "confirm")
    before = snapshot()

    kb.export_decisions(tmp_path / "decisions.jsonl")
    getattr(kb, verdict)(fact.kb_id, undo=True)
    assert fact.kb_id not in {each.kb_id for each in kb.facts(min_confidence=0)}
    kb.import_file(tmp_path / "decisions.jsonl")
    kb.extract()
    assert snapshot() == before


def test_a_result_from_before_an_arc_was_added_is_stale(kb, add, configure, cypher, monkeypatch):
    """Although a verdict may since have turned the stamp back to what that worker read."""
    configure(NEXT_POST + 'patterns = ["went from {head} to {tail}"]')
    add(extract=False, a="Ingrid Solberg went from lawyer to president.")
    [document], store, calls = cypher("MATCH (d:Document) RETURN d.stamp AS stamp"), labelling.store, []
    monkeypatch.setattr(labelling, "store", lambda tx, *given: calls.append(given) or store(tx, *given))
    kb.extract()
    cypher("MATCH (d:Document) SET d.stamp = $stamp", **document)
    assert kb._connection.database().write(store, *calls[0]).documents == 0


def test_an_arc_comes_and_goes_with_the_pattern_that_asks_for_it(kb, add, configure, cypher, snapshot, triples):
    add(a="Ingrid Solberg went from lawyer to president.")
    before = snapshot()
    assert ("lawyer", "president") not in stored(cypher)
    configure(NEXT_POST + 'patterns = ["went from {head} to {tail}"]')
    kb.extract()
    assert triples("leads_on_to") == {("lawyer", "leads_on_to", "president")}
    [arc] = kb.graph.relation_graph("leads_on_to")
    assert arc.sentence == kb.facts(relation="leads_on_to")[0].evidence[0].sentence
    assert kb.status().arcs == cypher("MATCH (d:Document) RETURN d.arcs AS arcs")[0]["arcs"]
    configure("")
    kb.extract()
    assert snapshot() == before


def test_a_verdict_asks_for_an_arc_too_and_it_goes_with_its_document(kb, add, configure, cypher, triples, tmp_path):
    configure('[relations.sails_to]\nhead = ["GPE"]\ntail = ["GPE"]')
    add(a=ROUTE)
    assert ("Oslo", "Dublin") not in stored(cypher)
    spans = [[ROUTE.index(name), ROUTE.index(name) + len(name)] for name in ("Oslo", "Dublin")]
    label = {"text": ROUTE, "head": spans[0], "tail": spans[1], "relation": "sails_to"}
    (tmp_path / "labels.jsonl").write_text(json.dumps(label))
    kb.import_file(tmp_path / "labels.jsonl")
    kb.extract()
    assert triples("sails_to") == {("Oslo", "sails_to", "Dublin")} and ("Oslo", "Dublin") in stored(cypher)
    kb.remove(["a"])
    assert not cypher("MATCH (n:Entity|KbEvidence|KbClaim) RETURN n")


def test_a_sentence_is_stored_on_arcs_and_believed_facts_alone(kb, add, cypher):
    add(a=APPOINTED, b="Halden Marine is based in Bergen.", c="Bergen is a city in Norway.")
    rows = cypher("MATCH (n:KbEvidence|KbClaim) WHERE n:KbEvidence OR NOT n.believed RETURN properties(n) AS own")
    assert rows and not any({"sentence", "document", "path"} & row["own"].keys() for row in rows)
    assert all(fact.evidence or fact.path for fact in kb.facts(min_confidence=0.05))
    assert kb.runs(1)[0].locked_seconds > 0
