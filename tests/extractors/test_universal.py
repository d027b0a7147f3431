import subprocess
import sys

import numpy as np
import pytest

from kbbuilder.config import Relation, builtin_relations
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.distant.instances import Instance
from kbbuilder.extractors.universal import UniversalExtractor, learner
from kbbuilder.extractors.universal.model import Factors
from kbbuilder.extractors.universal.pairs import pattern_of, row_of
from kbbuilder.records import Neighbourhood, arcs_of
from kbbuilder.records.arcs import neighbourhood_of
from tests.extractors.known_facts import FIRMS, PEOPLE, TOWNS, World, suppliers, tagged, townspeople

pytest.importorskip("torch")

JOB = {"works_for": Relation(head=("PERSON",), tail=("ORG",))}
TRADE = {"supplies": Relation(head=("ORG",), tail=("ORG",))}
NEW = PEOPLE[-1], FIRMS[-1]


def staff():
    """Half of the staff also draw a salary, and only those who work somewhere do. The table has two in three."""
    texts = [f"{PEOPLE[n]} works for {FIRMS[n]}." for n in range(36)]
    texts += [f"{FIRMS[n]} paid a salary to {PEOPLE[n]}." for n in range(0, 36, 2)]
    texts += [f"{PEOPLE[n]} {('sued', 'criticised')[n % 2]} {FIRMS[n + 9]}." for n in range(36)]
    return texts, [(PEOPLE[n], "works_for", FIRMS[n]) for n in range(24)]


@pytest.fixture(scope="module")
def jobs(analyser, tmp_path_factory):
    return World(analyser, tmp_path_factory.mktemp("models"), "universal", JOB).learn(*staff())


def votes(world, *wordings):
    return world.votes([each.format(*NEW) for each in wordings], NEW[0], "works_for", NEW[1])


def test_an_unseen_pair_is_stated_by_a_close_pattern(jobs):
    (vote,) = votes(jobs, "{} works for {}.")
    assert vote.score > 0.7 and not vote.inferred
    assert "H nsubj< work >prep for >pobj T" in jobs.summary.lines[0]
    assert "sue" not in jobs.summary.lines[0]


def test_ranks_a_fact_that_no_sentence_states(jobs):
    (vote,) = votes(jobs, "{1} paid a salary to {0}.")
    assert vote.inferred and "pay" in vote.reason
    assert vote.score > 0.5
    assert jobs.score("{} sued {}.", "works_for", *NEW) < 0.2
    assert jobs.score("{} photographed {}.", "works_for", *NEW) < 0.5


def test_a_parallel_arc_informs_but_is_not_evidence(jobs):
    other, stating = votes(jobs, "{} photographed {}.", "{} works for {}.")
    assert other.inferred and not stating.inferred
    assert other.score > jobs.score("{} photographed {}.", "works_for", *NEW) + 0.1


def test_a_hidden_pattern_leaves_no_trace_in_its_row(jobs):
    texts = [each.format(*NEW) for each in ("{} works for {}.", "In winter {} works for {}.", "{} sued {}.")]
    arcs = [arc for arc in jobs.arcs(texts) if arc.head.type == "PERSON"]
    instance, around = Instance(arcs[0], False), neighbourhood_of(arcs)
    assert "work" in " ".join(row_of(instance, around))
    hidden = " ".join(row_of(instance, around, hidden=pattern_of(instance)))
    assert "sue" in hidden and "work" not in hidden and "winter" not in hidden


def test_a_vote_depends_on_the_neighbourhood_and_not_on_the_batch(jobs):
    arcs = jobs.arcs(staff()[0])
    around = neighbourhood_of(arcs)
    singly = [vote for arc in arcs for vote in jobs.extractor.vote([arc], around)]
    assert singly and singly == list(jobs.extractor.vote(arcs, around))
    assert not list(jobs.extractor.vote([], around))


def test_votes_on_an_unresolved_pronoun(jobs, parse):
    arcs = list(arcs_of("document", parse("She works for Microsoft."), unresolved=True))
    assert not all(arcs[0].pair)
    assert max(vote.score for vote in jobs.extractor.vote(arcs, Neighbourhood())) > 0.5


def test_a_home_is_never_believed_for_a_birthplace(analyser, tmp_path, monkeypatch):
    relations = {name: builtin_relations()[name] for name in ("born_in", "lives_in")}
    town = World(analyser, tmp_path, "universal", relations).learn(*townspeople(movers=1))
    assert town.score("{} lives in {}.", "lives_in") > 0.7
    assert town.score("{} was born in {}.", "lives_in") < 0.3
    # Even factors that were sure of every pair would only rank a birthplace, where they would believe another wording.
    monkeypatch.setattr(Factors, "score", lambda _, rows: np.full((len(rows), 1), 0.999))
    (born,) = town.votes([f"{PEOPLE[-1]} was born in {TOWNS[-1]}."], PEOPLE[-1], "lives_in", TOWNS[-1])
    assert born.inferred and born.score < 0.7 < town.score("{} settled in {}.", "lives_in")


def test_a_small_model_is_the_same_in_any_order_and_keeps_direction(analyser, tmp_path):
    trade = World(analyser, tmp_path, "universal", TRADE).learn(*suppliers())
    version = trade.model.version
    assert trade.learn(*suppliers(), reverse=True).model.version == version
    assert trade.score("{} supplies {}.", "supplies", *FIRMS[-2:]) > 0.6
    assert trade.score("{1} supplies {0}.", "supplies", *FIRMS[-2:]) < 0.4
    (trade.model.folder / "factors.npz").write_text("no arrays")
    with pytest.raises(ModelError, match="kbbuilder train"):
        list(UniversalExtractor(trade.context).vote([], Neighbourhood()))


def test_says_how_to_install_torch(analyser, tmp_path, monkeypatch):
    monkeypatch.setattr(learner, "find_spec", lambda name: None)
    with pytest.raises(IdleError, match=r"pip install '\.\[neural\]"):
        World(analyser, tmp_path, "universal", TRADE).learn([], [])


def test_voting_does_not_load_torch():
    code = "import sys, kbbuilder.extractors.universal; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
def test_both_learners_through_neo4j(kb, tmp_path):
    (kb.folder / "kbbuilder.toml").write_text('builtin_relations = false\n[relations.works_for]\nhead = ["PERSON"]\n')
    texts, facts = staff()
    stated, inferred = (PEOPLE[-2], FIRMS[-2]), NEW
    texts += ["{} works for {}.".format(*stated), "{1} paid a salary to {0}.".format(*inferred)]
    kb.ingest_documents(map(tagged, texts))
    table = tmp_path / "facts.csv"
    table.write_text("\n".join(",".join(row) for row in [("head", "relation", "tail"), *facts]))
    kb.import_file(table)
    assert kb.train(extractors=["distant", "universal"]).ok
    kb.extract()
    found = {(fact.head, fact.tail): fact for fact in kb.facts(min_confidence=0.3)}
    assert found[stated].confidence > 0.7 and not found[stated].inferred
    assert [each.sentence for each in found[stated].evidence] == [texts[-2]]
    assert found[inferred].inferred and not found[inferred].evidence
    assert (PEOPLE[0], FIRMS[9]) in {(arc.head, arc.tail) for arc in kb.graph.arcs()} - found.keys()
