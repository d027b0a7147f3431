import importlib.util
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from kbbuilder.records import Document
from tests.extractors.commuters import CONFIG, sentences
from tests.extractors.known_facts import FIRMS, PEOPLE, TOWNS, tagged

JOB, SEAT = sentences(55)
HOME = PEOPLE[55], "lives_in", TOWNS[55]


@pytest.fixture
def write(kb, commuters, configure):
    configure(CONFIG)
    shutil.copytree(commuters.context.models, kb.folder / "models")

    def write(**texts):
        records = (Document.of_record("test", id, text) for id, text in texts.items())
        kb.ingest_documents(replace(each, tags=tagged(each.text).tags, fully_tagged=True) for each in records)

    return write


def test_an_inferred_fact_shows_its_path_from_head_to_tail(kb, write, cli, cypher):
    write(seat=SEAT, job=f"It rained. {JOB}")
    kb.extract()
    [fact] = kb.facts(relation="lives_in")
    assert (fact.head, fact.relation, fact.tail, fact.inferred, fact.support, fact.evidence) == (*HOME, True, 0, ())
    assert [(step.document, step.sentence) for step in fact.path] == [("job", JOB), ("seat", SEAT)]
    assert (fact.path[0].sentence_start, fact.path[0].head) == (11, (11, 11 + len(PEOPLE[55])))
    assert cypher("MATCH ()-[f:LIVES_IN]->() RETURN f.path AS path, f.inferred AS inferred") == [
        {"path": [JOB, SEAT], "inferred": True}
    ]
    assert {vote.extractor for ground in kb.explain(*HOME)[0].grounds for vote in ground.votes} == {"gnn"}
    assert cli("facts", "--relation", "lives_in").output.count("“") == 2
    assert "inferred along this path" in cli("explain", *HOME).output
    assert not cypher("MATCH ()-[a:ARC]->() WHERE 'lives_in' IN a.relations RETURN a")


def test_predict_infers_within_a_document(kb, write):
    [found] = [each for each in kb.predict_documents([tagged(f"{JOB} {SEAT}")]) if each.inferred]
    assert (found.head.text, found.relation, found.tail.text, found.sentence) == (*HOME, f"{JOB} … {SEAT}")


def test_removing_a_step_leaves_nothing_of_it_even_before_the_next_extract(kb, write, snapshot):
    write(job=JOB, seat=SEAT)
    kb.extract()
    kb.remove("seat")
    assert TOWNS[55] not in str(snapshot()) and not kb.facts(relation="lives_in", min_confidence=0)
    kb.extract("patterns")
    assert TOWNS[55] not in str(snapshot()) and not kb.facts(relation="lives_in", min_confidence=0)
    assert kb.status().pending == 1


def test_any_history_ends_where_a_fresh_build_would(kb, write, snapshot, wipe, triples):
    final = {"job": JOB, "seat": f"{SEAT} It rained.", "other": sentences(56)[1]}
    write(job=JOB, gone=f"{FIRMS[55]} is based in {TOWNS[57]}.")
    kb.extract()
    for step in ({"seat": SEAT}, final):
        write(**step)
        assert kb.status().pending > 1
        kb.extract()
    kb.undo(kb.merge_entities(FIRMS[55], FIRMS[56]).kb_id)
    kb.remove("gone")
    kb.extract()
    assert triples("lives_in") == {HOME}
    lived = snapshot()
    wipe()
    write(**final)
    kb.extract()
    assert snapshot() == lived


def test_a_merge_opens_a_path(kb, write, triples):
    write(job=JOB, seat=sentences(56)[1])
    kb.extract()
    assert not triples("lives_in")
    kb.merge_entities(FIRMS[55], FIRMS[56])
    assert triples("lives_in") == {(PEOPLE[55], "lives_in", TOWNS[56])}


def test_labels_in_the_graph_change_no_vote(kb, write, cypher, tmp_path):
    def votes():
        write(job=JOB, seat=SEAT, mirror=f"{FIRMS[55]} hired {PEOPLE[55]}.")
        kb.extract()
        found = cypher("MATCH ()-[a:ARC]->() WHERE a.votes IS NOT NULL RETURN a.votes AS votes ORDER BY a.kb_id")
        kb.remove("test")
        return found

    unlabelled = votes()
    known = tmp_path / "known.csv"
    known.write_text(f"head,relation,tail\n{','.join(HOME)}\n{PEOPLE[55]},works_for,{FIRMS[55]}\n")
    kb.import_file(known)
    assert unlabelled and votes() == unlabelled


def test_the_demo_shows_a_vote_by_each_method(kb):
    spec = importlib.util.spec_from_file_location("demo", Path(__file__).parents[2] / "scripts" / "demo.py")
    spec.loader.exec_module(demo := importlib.util.module_from_spec(spec))
    shown = "\n".join(demo.demonstrate(kb))
    assert "  sues  " in shown and "  supplies  " in shown
    assert "Kvaløya Boatyard  located_in  Norway" in shown
