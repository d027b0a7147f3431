import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.bootstrap import BootstrapExtractor
from kbbuilder.extractors.bootstrap.confidence import Tally, pattern_confidence
from tests.extractors.trainer import Trainer

SEATS = {"head": ["ORG"], "tail": ["GPE"], "seeds": [["Acme", "Leeds"], ["Borex", "Oslo"]]}
STATED = [
    "Acme is based in Leeds.",
    "Borex, which is based in Oslo, makes pumps.",
    "Cyntek is based in Lyon.",
    "Dalco, a bank based in Porto, grew last year.",
    "Cyntek has its headquarters in Lyon.",
    "Dalco has its headquarters in Porto.",
    "Elvar has its headquarters in Turin.",
]
UNSTATED = [
    "Reporters visited the offices of Acme in Leeds.",
    "The staff of Borex in Oslo went on strike in May.",
    "The lawsuit against Fintor in Graz was dropped.",
    "A protest against Gavix in Cork drew hundreds.",
    "The rivals of Helmar in Bergen cut their prices.",
    "Ivex opened a shop in Ghent.",
    "Jolant lost a contract in Malmo.",
    "Korvo sent two engineers to Leeds.",
]
TRUE = {("Acme", "Leeds"), ("Borex", "Oslo"), ("Cyntek", "Lyon"), ("Dalco", "Porto"), ("Elvar", "Turin")}
SUPPLIES = {"head": ["ORG"], "tail": ["ORG"], "examples": ["{head:Acme} supplies {tail:Borex} with valves."]}


@pytest.fixture
def trainer(analyser, tmp_path):
    return lambda **relations: Trainer("bootstrap", analyser, tmp_path, relations)


def test_two_seeds_find_the_other_pairs_in_a_small_corpus(trainer):
    assert trainer(seat=SEATS).train(STATED + UNSTATED).believed(*STATED, *UNSTATED) == TRUE


def test_types_are_learnt_from_the_seeds_when_none_are_declared(trainer):
    taught = trainer(seat={"seeds": SEATS["seeds"]}).train(STATED + UNSTATED)
    assert taught.believed(*STATED, *UNSTATED, "Ann Lee is based in Cork.") == TRUE


def test_each_round_tells_what_it_added_and_the_last_adds_nothing(trainer):
    lines = trainer(seat=SEATS).train(STATED + UNSTATED).summary.lines
    first, second = (" ".join(line for line in lines if f"round {number}" in line) for number in (1, 2))
    assert "base in> T" in first and "Cyntek → Lyon" in first and "Acme" not in first
    assert "headquarter" in second and "Elvar → Turin" in second and "Cyntek" not in second
    assert "seat: round 3 added nothing" in lines
    assert "rejected" in lines[-1] and '"H in T"' in lines[-1]


def test_copies_of_a_sentence_count_once(trainer):
    texts = [*STATED, *UNSTATED, "Acme sponsors a team in Leeds.", "Lumet sponsors a team in Graz."]
    plain = trainer(seat=SEATS).train(texts).scores(*texts)
    copies = [f"{'Rain fell. ' * number}{text}" for number in range(1, 5) for text in (texts[-2], texts[2])]
    assert trainer(seat=SEATS).train(texts + copies).scores(*texts) == plain
    assert plain["Lumet", "Graz"] < 0.7


def test_a_pattern_gains_nothing_from_its_own_finds(trainer):
    more = [f"{firm} is based in {town}, sources say." for firm, town in [("Cyntek", "Lyon"), ("Lumet", "Cork")]]
    before, after = (trainer(seat=SEATS).train(STATED + UNSTATED + extra).scores(STATED[0]) for extra in ([], more))
    assert after["Acme", "Leeds"] <= before["Acme", "Leeds"] + 0.01


def test_it_does_not_drift_to_what_is_true_of_some_of_the_same_pairs(trainer):
    born = [("Ann Lee", "Leeds"), ("Bo Chan", "Oslo"), ("Cy Ward", "Lyon"), ("Di Moss", "Porto"), ("Ed Park", "Graz")]
    died = [*born[2:4], ("Ann Lee", "Cork"), ("Bo Chan", "Ghent"), ("Ed Park", "Turin"), ("Flo Hart", "Malmo")]
    texts = [f"{who} was born in {town}." for who, town in born] + [f"{who} died in {town}." for who, town in died]
    assert trainer(birth={"seeds": born[:2]}).train(texts).believed(*texts) == set(born)


def test_a_negative_seed_sinks_the_pattern_that_finds_it(trainer):
    texts = ["Acme supplies Borex.", "Cyntek supplies Dalco.", "Acme sued Borex.", "Cyntek sued Dalco."]
    texts += ["Elvar supplies Fintor.", "Gavix sued Helmar.", "Ivex sued Jolant."]
    seeds = {"seeds": [["Acme", "Borex"], ["Cyntek", "Dalco"]]}
    assert ("Ivex", "Jolant") in trainer(supplies=seeds).train(texts).believed(*texts)
    taught = trainer(supplies=seeds | {"negative_seeds": [["Gavix", "Helmar"]]}).train(texts)
    assert taught.believed(*texts[4:]) == {("Elvar", "Fintor")}
    assert ("Gavix", "Helmar") not in taught.scores("Gavix supplies Helmar.")


def test_forms_of_one_word_outweigh_what_is_said_of_a_single_seed(trainer):
    texts = ["Acme supplies Borex.", "Cyntek is a supplier to Dalco.", "Dalco sued Cyntek.", "Acme and Borex grew."]
    texts += ["Cyntek and Dalco shrank.", "Elvar is supplied by Fintor.", "Gavix sued Helmar.", "Ivex and Korvo met."]
    taught = trainer(supplies={"seeds": [["Acme", "Borex"], ["Cyntek", "Dalco"]]}).train(texts)
    assert taught.believed(*texts[5:]) == {("Fintor", "Elvar")}


def test_one_example_covers_other_voices_and_the_noun_in_the_right_direction(trainer):
    taught = trainer(supplies=SUPPLIES).train(UNSTATED)
    texts = "Dalco is supplied by Cyntek.", "Elvar is a supplier to Fintor.", "Gavix sued Helmar."
    assert taught.believed(*texts) == {("Cyntek", "Dalco"), ("Elvar", "Fintor")}


def test_a_symmetric_relation_is_learnt_and_voted_once_whichever_way_it_reads(trainer):
    texts = ["Acme merged with Borex.", "Dalco merged with Cyntek.", "Elvar merged with Fintor.", "Gavix sued Helmar."]
    taught = trainer(merger={"symmetric": True, "seeds": [["Acme", "Borex"], ["Cyntek", "Dalco"]]}).train(texts)
    assert [(vote.inverse, vote.score > 0.7) for vote in taught.votes(taught.arcs(texts[2:3]))] == [(False, True)]


def test_the_model_and_the_votes_depend_on_neither_order_nor_batch(trainer):
    texts = STATED + UNSTATED
    taught = trainer(seat=SEATS).train(texts)
    assert trainer(seat=SEATS).train(texts[::-1]).model.version == taught.model.version
    arcs = taught.arcs([*texts, "Acme, which is based in Leeds, says that it left Oslo for Lyon."])
    assert set(taught.votes(arcs)) == {vote for arc in arcs for vote in taught.votes([arc])}


def test_seeds_that_no_sentence_links_get_advice(trainer):
    with pytest.raises(IdleError, match="seat: no sentence links"):
        trainer(seat=SEATS).train(UNSTATED[2:])
    summary = trainer(seat=SEATS, supplies={"seeds": [["Acme", "Borex"]]}).train(STATED).summary
    assert summary.relations == ["seat"] and "add documents" in summary.lacking["supplies"]


def test_it_says_why_it_is_idle(trainer):
    with pytest.raises(IdleError, match="seeds or examples"):
        BootstrapExtractor(trainer(seat={}).context)
    with pytest.raises(IdleError, match="kbbuilder train"):
        BootstrapExtractor(trainer(seat=SEATS).context)


def test_a_dropped_relation_gets_no_votes_and_a_damaged_model_is_named(trainer):
    taught = trainer(seat=SEATS, supplies=SUPPLIES).train(STATED)
    assert trainer(supplies=SUPPLIES).scores(*STATED) == {}
    (taught.model.folder / "patterns.json").write_text("{")
    with pytest.raises(ModelError, match=r"patterns\.json"):
        taught.scores(*STATED)


shares = st.floats(0, 1)


@given(st.lists(shares, max_size=300), st.integers(0, 10**6), shares, shares, shares)
def test_confidence_is_a_probability_that_unknown_and_contrary_pairs_never_raise(vouchers, more, common, like, known):
    def confidence(unknown, against):
        matches = len(vouchers) + 1 + unknown
        return pattern_confidence(Tally(tuple(vouchers), matches, against, common, 1, 0.9 * like), known)

    assert 0 <= confidence(more, 1) <= confidence(more, 0) <= confidence(0, 0) + 1e-9 < 1
