"""What release 0.1.0 stored opens whole. scripts/make_released_kb.py wrote the dump, and holds its texts."""

import zipfile
from pathlib import Path

import pytest

from kbbuilder import KnowledgeBase
from scripts.make_released_kb import CONFIG, DOCUMENTS, KNOWN_FACTS, LABELS

pytestmark = pytest.mark.slow

DUMP = Path(__file__).with_name("0.1.0.dump")


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """The knowledge base once today's code has read its documents again, and its facts from before that."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("NEO4J_URI", raising=False)
        with KnowledgeBase(tmp_path_factory.mktemp("released"), workers=1) as kb:
            kb.load(DUMP)
            before = list(kb.facts())
            decided = list(kb.decisions())
            sampled = kb.graph.neighbourhood("Halden Marine Inc.", fan_out=999).arcs
            assert {*sampled} == {arc for arc in kb.graph.neighbourhood("Halden Marine Inc.").arcs if arc.sentence}
            report = kb.extract()
            assert report.labelled >= len(DOCUMENTS) and not report.refused
            yield kb, before, decided


@pytest.fixture
def kb(loaded):
    return loaded[0]


def stating(kb, document, relation="supplies"):
    (fact,) = (each for each in kb.facts(relation=relation) if document in {one.document for one in each.evidence})
    return fact


def grounds(kb, fact):
    return kb.explain(fact.kb_id)[0].grounds


def test_every_document_is_there_with_its_text_and_date(kb):
    assert (kb.status().documents, kb.status().pending) == (len(DOCUMENTS), 0)
    assert {arc.document for arc in kb.graph.arcs() if not arc.imported} == DOCUMENTS.keys()
    (evidence,) = stating(kb, "pattern").evidence
    assert (evidence.sentence, evidence.date) == (DOCUMENTS["pattern"], "2024-05-14")


def test_the_history_of_runs_is_kept(kb):
    assert {"ingest", "import", "train"} <= {run.command for run in kb.runs() if run.host == "example"}


def test_the_config_is_unchanged_and_still_extends_a_built_in_relation(kb):
    assert (kb.folder / "kbbuilder.toml").read_text() == CONFIG
    fact = stating(kb, "wing", "owned_by")
    assert (fact.head, fact.tail) == ("Voltara Energy", "Halden Marine Inc.")
    assert "patterns" in {vote.extractor for ground in grounds(kb, fact) for vote in ground.votes}


def test_the_users_relation_has_the_same_facts_under_the_same_ids(loaded):
    kb, before, _ = loaded

    def supplies(facts):
        return {
            (fact.kb_id, fact.head, fact.tail, *sorted(each.document for each in fact.evidence))
            for fact in facts
            if fact.relation == "supplies"
        }

    assert supplies(kb.facts()) == supplies(before)
    assert len(supplies(before)) == 9


def test_the_built_in_relations_are_found(kb):
    found = {(fact.head, fact.relation, fact.tail) for fact in kb.facts()}
    assert {("Halden Marine Inc.", "headquartered_in", "Bergen"), ("Ingrid Solberg", "born_in", "Trondheim")} <= found


def test_a_merge_a_split_and_a_rename_still_hold(kb):
    merged = stating(kb, "old-name")
    assert merged == stating(kb, "new-name") and merged.head == "Brightwater Propulsion Inc."
    engineer, painter = (stating(kb, document, "born_in") for document in ("engineer", "painter"))
    assert (engineer.head, painter.head) == ("Daniel Okafor", "Daniel Okafor (painter)")
    assert engineer.head_id != painter.head_id and not engineer.conflict
    assert stating(kb, "pattern").head == "Voltara Energy"


def test_decisions_follow_the_entities_that_are_now_read_otherwise(loaded):
    kb, _, decided = loaded
    assert [each.summary for each in kb.decisions()] == [each.summary for each in decided]
    assert sorted(each.kind for each in {*kb.decisions()} - {*decided}) == ["merge", "rename", "split"]
    mistyped, successor = (stating(kb, document, "headquartered_in") for document in ("mistyped", "successor"))
    assert (successor.head_id, successor.head, successor.head_type) == (mistyped.head_id, "Martin Harlow", "ORG")
    assert kb.find_entity("Alliance for Ferries and Bridges").name == "Ferry Alliance"
    names = [stating(kb, document, "born_in").head for document in ("titled-1", "titled-2")]
    assert names == ["Omar Haddad", "Omar Haddad (poet)"]


def test_an_answer_holds_although_its_span_has_lost_a_title(kb):
    [found] = (each for each in kb.predict_documents(DOCUMENTS["answer-titled"]) if each.relation == "born_in")
    assert found.head.text == "Eva Lind"
    assert not kb.facts(entity="Eva Lind", relation="born_in")


def test_labels_and_the_answer_are_kept_and_outrank_the_votes(kb, tmp_path):
    assert kb.export_labels(tmp_path / "labels.jsonl").labels == len(LABELS) + 2
    accepted = stating(kb, "label-yes")
    assert (accepted.head, accepted.tail) == ("Fenwick Glass Inc.", "Halden Marine Inc.")
    assert [ground.verdict for ground in grounds(kb, accepted)] == [True]
    believed = {each.document for fact in kb.facts(relation="supplies") for each in fact.evidence}
    for rejected in ("label-no", "answer-no"):
        assert rejected not in believed
        assert "supplies" in {found.relation for found in kb.predict_documents(DOCUMENTS[rejected])}


def test_known_facts_are_still_linked(kb):
    known = {(fact.head, fact.relation, fact.tail) for fact in kb.facts() if fact.imported}
    assert {(head.removesuffix(" Inc."), name, tail.removesuffix(" Inc.")) for head, name, tail in known} == {
        *KNOWN_FACTS
    }


@pytest.mark.parametrize(("method", "document"), [("supervised", "supervised"), ("bootstrap", "bootstrapped")])
def test_a_trained_model_still_votes(kb, method, document):
    with zipfile.ZipFile(DUMP) as dump:
        pointer = f"models/{method}/current.json"
        assert (kb.folder / pointer).read_bytes() == dump.read(pointer)
    (ground,) = grounds(kb, stating(kb, document))
    (vote,) = (vote for vote in ground.votes if vote.extractor == method)
    assert vote.version == kb.status().extractors[method] and vote.score >= 0.7
    assert "supplies" in {found.relation for found in kb.predict_documents(DOCUMENTS[document])}


def test_before_its_documents_are_read_again_every_fact_shows_its_sentences(loaded):
    _, before, _ = loaded
    stated = [fact for fact in before if fact.support]
    assert stated and all(each.sentence in DOCUMENTS[each.document] for fact in stated for each in fact.evidence)
    assert all(fact.evidence for fact in stated)


def test_evidence_no_longer_repeats_its_sentence(kb):
    [row] = kb.cypher("MATCH (v:KbEvidence) RETURN count(v) AS pieces, count(v.sentence) AS sentences")
    assert row["pieces"] > row["sentences"] == 0
