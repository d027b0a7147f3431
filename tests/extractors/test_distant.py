from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.special import expit

from kbbuilder.config import Relation, builtin_relations
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.bags import Bag, fit
from kbbuilder.extractors.distant import DistantExtractor
from kbbuilder.extractors.distant.wordings import estimate_coverage
from kbbuilder.extractors.learning import Example
from kbbuilder.records import Neighbourhood
from tests.extractors.known_facts import FIRMS, PEOPLE, TOWNS, World, suppliers, townspeople

TRADE = {"supplies": Relation(head=("ORG",), tail=("ORG",))}
PLACE = Relation(head=("PERSON",), tail=("GPE",), single_value=True)
BUILTIN = {name: builtin_relations()[name] for name in ("born_in", "lives_in", "works_for")}
NEW = FIRMS[-4], FIRMS[-3]


@pytest.fixture
def world(analyser, tmp_path):
    return lambda relations: World(analyser, tmp_path, "distant", relations)


def test_learns_from_ten_rows_although_most_true_pairs_are_unknown(world):
    trade = world(TRADE).learn(*suppliers())
    assert trade.score("{} supplies {}.", "supplies", *NEW) > 0.8
    assert trade.score("{} is a vendor to {}.", "supplies", *NEW) > 0.7
    assert trade.score("{} sued {}.", "supplies", *NEW) < 0.3
    assert trade.score("{} praised {}.", "supplies", *NEW) < 0.4
    assert trade.score("{1} supplies {0}.", "supplies", *NEW) < 0.3
    assert any("} is a vendor to {tail:" in line for line in trade.summary.lines)


def test_a_struck_wording_is_not_learnt(world):
    trade = world(TRADE)
    [arc] = trade.arcs(["{} is a vendor to {}.".format(*NEW)])
    trade.learn(*suppliers(), struck=[Example(arc, "supplies", False, holds=False)])
    assert trade.score("{} supplies {}.", "supplies", *NEW) > 0.7
    assert trade.score("{} is a vendor to {}.", "supplies", *NEW) < 0.3


def test_a_corpus_with_no_negatives_does_not_make_every_sentence_a_fact(world):
    texts = [f"{PEOPLE[n]} lives in {TOWNS[n]}." for n in range(12)]
    town = world({"home": PLACE}).learn(texts, [(PEOPLE[n], "home", TOWNS[n]) for n in range(10)])
    assert town.score("{} lives in {}.", "home") > 0.7
    assert town.score("{} was arrested in {}.", "home") < 0.4


def test_a_bare_preposition_is_not_believed_for_being_common_in_a_small_table(world):
    verbs = "supplies", "equips", "serves", "stocks"
    texts = [f"{FIRMS[n]} {verb} {FIRMS[n + 20]}." for n, verb in enumerate(verbs)]
    texts += [f"Reporters visited {FIRMS[n]} of {FIRMS[(n + 20) % 54]}." for n in range(4, 54)]
    trade = world(TRADE).learn(texts, [(FIRMS[n], "supplies", FIRMS[n + 20]) for n in range(11)])
    assert trade.score("Reporters visited {} of {}.", "supplies", *NEW) < 0.6
    assert "no wording for certain" in trade.summary.lines[1]


def coverage_of(**counts):
    """From each wording's numbers of listed and unlisted pairs, in a corpus that has 2,000 other recurring wordings."""
    counts |= {f"other{n}": (0, 2) for n in range(2000)}
    sides = {}, {}
    for wording, numbers in counts.items():
        for side, bags in enumerate(sides):
            for pair in ((wording, f"{side} {n}") for n in range(numbers[side])):
                bags[pair] = [SimpleNamespace(wording=wording, pair=pair, links=[wording])]
    return estimate_coverage(*sides)


def test_coverage_errs_upwards_and_ignores_a_wording_that_only_leans():
    coverage, telling = coverage_of(sure=(12, 48), loose=(12, 288))
    assert telling == {"sure"} and 0.2 < coverage < 0.3


def test_wordings_that_recur_by_luck_tell_nothing():
    rare = {f"rare{n}": (1, 0) for n in range(14)}
    assert coverage_of(one=(2, 28), two=(2, 28), three=(2, 28), **rare) == (0.3, set())


def test_one_sentence_of_a_bag_is_enough(world):
    texts, facts = suppliers()
    texts += [f"{head} sued {tail}." for head, _, tail in facts[:4]]
    assert world(TRADE).learn(texts, facts).score("{} sued {}.", "supplies", *NEW) < 0.3


def test_names_count_for_nothing(world):
    texts, facts = suppliers()
    texts += [f"{FIRMS[0]} supplies {firm}." for firm in FIRMS[50:55]]
    trade = world(TRADE).learn(texts, facts + [(FIRMS[0], "supplies", firm) for firm in FIRMS[50:55]])
    for wording in ("{} is a vendor to {}.", "{} has praised {}."):
        assert trade.score(wording, "supplies", FIRMS[0], FIRMS[24]) == trade.score(wording, "supplies", *NEW)


@pytest.mark.parametrize(
    ("relations", "corpus"),
    [
        pytest.param({"p1": PLACE}, {"movers": 2, "lives": "p1"}, id="those who moved tell"),
        pytest.param(
            {"p1": PLACE, "p2": PLACE},
            {"movers": 2, "lives": "p1", "born": "p2", "everyone_says": False},
            id="they tell with both tables",
        ),
        pytest.param({"lives_in": PLACE}, {"movers": 0}, id="the name explains every bag"),
        pytest.param(
            {"lives_in": PLACE, "born_in": PLACE},
            {"movers": 0, "born": "born_in", "everyone_says": False},
            id="identical tables, different names",
        ),
        pytest.param(BUILTIN, {"movers": 0, "everyone_says": False}, id="the starter tells"),
        pytest.param(
            BUILTIN | {"residence": PLACE},
            {"movers": 0, "lives": "residence", "everyone_says": False},
            id="beside a built-in synonym",
        ),
    ],
)
def test_a_birthplace_is_no_evidence_of_a_home(world, relations, corpus):
    town = world(relations).learn(*townspeople(**corpus))
    lives = corpus.get("lives", "lives_in")
    assert town.score("{} lives in {}.", lives) > 0.8
    assert town.score("{} was born in {}.", lives) < 0.3
    if born := corpus.get("born"):
        assert town.score("{} was born in {}.", born) > 0.8
        assert town.score("{} lives in {}.", born) < 0.3


def test_nor_is_it_when_the_table_has_only_some_of_the_people(world):
    texts, facts = townspeople(movers=0)
    town = world({"lives_in": PLACE}).learn(texts, facts[:10])
    assert town.score("{} lives in {}.", "lives_in") > 0.8
    assert town.score("{} was born in {}.", "lives_in") < 0.3


def test_a_relation_may_share_its_sentences_with_a_built_in_one(world):
    wordings = "{} works for {}.", "{} joined {}.", "{} sued {}."
    texts = [wordings[n % 3].format(PEOPLE[n], FIRMS[n]) for n in range(30)]
    facts = [(PEOPLE[n], "employer", FIRMS[n]) for n in range(18) if n % 3 < 2]
    jobs = world(BUILTIN | {"employer": Relation(head=("PERSON",), tail=("ORG",))}).learn(texts, facts)
    assert jobs.score("{} works for {}.", "employer", PEOPLE[-1], FIRMS[-1]) > 0.7


def test_a_symmetric_relation_is_learnt_whichever_way_its_rows_run(world):
    texts = [f"{FIRMS[n]} {'merged with' if n < 12 else 'sued'} {FIRMS[n + 24]}." for n in range(20)]
    facts = [(FIRMS[n + 24 * (n % 2)], "tie", FIRMS[n + 24 * (1 - n % 2)]) for n in range(8)]
    ties = world({"tie": Relation(symmetric=True)}).learn(texts, facts)
    assert ties.score("{} merged with {}.", "tie", *NEW) > 0.7
    assert ties.score("{1} merged with {0}.", "tie", *NEW) == 0


def test_the_model_and_the_votes_do_not_depend_on_order_or_batch(world):
    texts, facts = suppliers()
    trade = world(TRADE).learn(texts, facts)
    assert trade.model.version == world(TRADE).learn(texts, facts, reverse=True).model.version
    arcs = trade.arcs(texts)
    singly = [vote for arc in arcs for vote in trade.extractor.vote([arc], Neighbourhood())]
    assert singly == list(trade.extractor.vote(arcs, Neighbourhood()))
    assert singly and all(vote.reason and not vote.inferred for vote in singly if vote.score > 0.5)


def test_says_what_is_lacking(world):
    texts, facts = suppliers()
    with pytest.raises(IdleError, match="kbbuilder train"):
        DistantExtractor(world(TRADE).context)
    with pytest.raises(IdleError, match="kbbuilder import"):
        world(TRADE).learn(texts, [])
    with pytest.raises(IdleError, match=r"supplies: 2 of its 2 known pairs .* 3 are needed"):
        world(TRADE).learn(texts, facts[:2])
    trade = world(TRADE | {"home": PLACE}).learn(texts, [*facts, (PEOPLE[0], "home", TOWNS[0])])
    assert (trade.summary.relations, list(trade.summary.lacking)) == (["supplies"], ["home"])
    with pytest.raises(IdleError, match="declared"):
        DistantExtractor(world({"home": PLACE}).context)
    (trade.model.folder / "contents.json").write_text("{")
    with pytest.raises(ModelError, match="kbbuilder train"):
        DistantExtractor(trade.context)


def test_the_fit_recovers_probabilities_from_a_table_that_lists_a_fifth():
    random = np.random.default_rng(0)
    truth = np.array([0.9, 0.5, 0.05])
    kinds = random.integers(3, size=(6000, 2))
    listed = random.random(len(kinds)) < 0.2 * truth[kinds].max(axis=1)
    bags = [Bag(list(rows), label, 0.2) for rows, label in zip(kinds, listed, strict=True)]
    weights, bias = fit(csr_matrix(np.eye(3)), bags, 0.1)
    assert expit(weights + bias) == pytest.approx(truth, abs=0.12)
