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


def test_each_wording_is_shown_as_a_whole_sentence_that_can_be_struck(trainer):
    taught = trainer(seat=SEATS).train(STATED + UNSTATED)
    assert taught.summary.lines[0] == "seat: 2 of your pairs are in a sentence, and their wordings found 3 more"
    based, headquartered = taught.shown
    assert "is based in {tail:" in based and headquartered == "{head:Cyntek} has its headquarters in {tail:Lyon}."
    taught = trainer(seat=SEATS | {"negative_examples": [headquartered]}).train(STATED + UNSTATED)
    assert taught.shown == [based]
    assert taught.believed(*STATED) == TRUE - {("Elvar", "Turin")}
    assert taught.scores("Lumet has its headquarters in Cork.") == {}


@pytest.mark.parametrize("name", ["sued", "litigation"])
def test_a_wording_that_states_another_relation_is_not_learnt_from_the_seeds(trainer, name):
    seeds = [["Acme", "Borex"], ["Cyntek", "Dalco"], ["Elvar", "Fintor"]]
    texts = [f"{head} sued {tail} on Monday." for head, tail in seeds]
    texts += [f"{head}, a unit of {tail}, makes pumps." for head, tail in seeds[:2]]
    others = ["Gavix sued Helmar.", "Ivex, a unit of Jolant, sells soup.", "Korvo is a subsidiary of Lumet."]
    taught = trainer(**{name: {"seeds": seeds}}).train(texts + others)
    assert taught.scores(*others).keys() >= taught.believed(*others) == {("Gavix", "Helmar")}
    assert not taught.scores(*others[1:])
    assert len(taught.shown) == 1
    assert 'a unit of {tail:Borex}, makes pumps.", which states owned_by' in taught.summary.lines[-1]
    is_borrowed = bool(taught.believed("Ivex filed a lawsuit against Korvo."))
    assert is_borrowed == (name == "sued"), "only a built-in relation of the same name lends its wordings"


def test_the_users_example_outranks_what_the_starter_reads_in_it(trainer):
    taught = trainer(arm={"examples": ["{head:Acme} is a unit of {tail:Borex}."]}).train(UNSTATED)
    assert taught.believed("Ivex, a unit of Jolant, sells soup.") == {("Ivex", "Jolant")}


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
    texts = ["Acme supplies Borex.", "Cyntek supplies Dalco.", "Acme praised Borex.", "Cyntek praised Dalco."]
    texts += ["Elvar supplies Fintor.", "Gavix praised Helmar.", "Ivex praised Jolant."]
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
