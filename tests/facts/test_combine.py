import random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.config import Config, Relation
from kbbuilder.errors import ModelError
from kbbuilder.facts import Labeller
from kbbuilder.facts.combine import WEIGHTS_FILE, Combiner, Weights, declaration, pooled
from kbbuilder.facts.reliability import helps, measure
from kbbuilder.records import Vote
from kbbuilder.usecases.training.vote_weights import threshold_advice

CONFIG = Config(relations={"supplies": Relation()})
VOTERS = ("boaster", "honest")


def vote(score, inferred=False):
    return Vote("arc", "supplies", False, score, inferred=inferred)


def cases(seed, count):
    """One extractor's scores are the true probabilities, and the other says 0.9 at random."""
    draw = random.Random(seed)
    for _ in range(count):
        chance = draw.random() ** 2
        scores = ({"honest": chance} if chance >= 0.05 else {}) | ({"boaster": 0.9} if draw.random() < 0.5 else {})
        if scores:
            yield scores, draw.random() < chance


MEASURED = Weights("", VOTERS, measure({"supplies": list(cases(0, 3000))}, {"supplies": VOTERS})["supplies"])


def test_measured_weights_ignore_an_unreliable_extractor_and_are_calibrated():
    assert MEASURED.confidence({"boaster": 0.9}) < 0.1
    assert MEASURED.confidence({"honest": 0.9}) > 0.8
    fresh = [(MEASURED.confidence(scores), holds) for scores, holds in cases(1, 6000)]
    for low in (0, 0.25, 0.5, 0.75):
        gaps = [confidence - holds for confidence, holds in fresh if low <= confidence < low + 0.25]
        assert abs(sum(gaps) / len(gaps)) < 0.05


@given(st.dictionaries(st.sampled_from(VOTERS), st.floats(0.05, 1), min_size=1), st.sampled_from(VOTERS))
def test_a_higher_score_never_lowers_the_confidence(scores, name):
    higher = scores | {name: min(1, scores.get(name, 0) + 0.1)}
    for weights in (MEASURED, Weights("", recalls={"honest": 0.8, "boaster": 0.3})):
        assert 0 <= weights.confidence(scores) <= weights.confidence(higher) + 1e-9 <= 1 + 2e-9


def test_labels_that_are_nearly_all_positive_do_not_make_a_weak_vote_a_fact():
    lopsided = [({"honest": 0.2}, number >= 10) for number in range(500)]
    weights = Weights("", VOTERS, measure({"supplies": lopsided}, {"supplies": VOTERS})["supplies"])
    assert weights.confidence({"honest": 0.2}) == pytest.approx(0.2)


def test_silence_counts_by_how_much_the_silent_model_usually_finds():
    keen, deaf = (Weights("", recalls={"distant": recall}) for recall in (0.8, 0))
    assert keen.confidence({"bootstrap": 0.75}) < 0.7 < deaf.confidence({"bootstrap": 0.75}) == 0.75
    assert keen.confidence({"patterns": 0.92}) > 0.8
    assert keen.confidence({"bootstrap": 0.75, "distant": 0.8}) == pytest.approx(pooled([0.75, 0.8]))


def test_a_belief_about_the_pair_never_makes_a_sentence_evidence():
    combine = Combiner(CONFIG, None).combine
    assert combine("supplies", {"distant": vote(0.25), "universal": vote(0.875, inferred=True)}) == (0.875, True)
    assert combine("supplies", {"distant": vote(0.75), "universal": vote(0.875, inferred=True)}) == (0.75, False)


def test_weights_change_the_version_and_hold_only_for_the_declaration_they_were_learnt_for(tmp_path):
    weights = Weights(declaration(CONFIG, "supplies"), VOTERS, MEASURED.measured)
    (tmp_path / WEIGHTS_FILE).write_bytes(msgspec.json.encode({"supplies": weights}))
    assert Labeller(CONFIG, tmp_path).version != Labeller(CONFIG).version
    assert Combiner(CONFIG, tmp_path).combine("supplies", {"boaster": vote(0.875)})[0] < 0.1
    changed = Config(relations={"supplies": Relation(patterns=("{head} supplies {tail}",))})
    assert Combiner(changed, tmp_path).combine("supplies", {"patterns": vote(0.875)}) == (0.875, False)
    (tmp_path / WEIGHTS_FILE).write_text("{")
    with pytest.raises(ModelError, match="kbbuilder train"):
        Combiner(CONFIG, tmp_path)


def test_an_extractor_on_trial_must_lower_the_error_on_cases_that_the_weights_never_saw():
    drawn = list(cases(0, 2000))
    assert helps("honest", drawn, VOTERS)
    assert not helps("boaster", drawn, VOTERS)
    assert not helps("honest", drawn[:15], VOTERS)


def test_an_unheard_extractor_still_infers(tmp_path):
    weights = {"supplies": Weights(declaration(CONFIG, "supplies"), unheard=("boaster",))}
    (tmp_path / WEIGHTS_FILE).write_bytes(msgspec.json.encode(weights))
    combiner = Combiner(CONFIG, tmp_path)
    assert combiner.combine("supplies", {"boaster": vote(0.9), "honest": vote(0.5)}) == (0.5, False)
    assert combiner.combine("supplies", {"boaster": vote(0.9)}) == (0, False)
    assert combiner.combine("supplies", {"boaster": vote(0.9, inferred=True)}) == (0.9, True)


def test_train_says_when_the_labels_leave_few_facts_at_the_threshold():
    cases = [({"a": 0.45}, True)] * 6 + [({"a": 0.45}, False)] * 3 + [({"a": 0.1}, False)] * 5
    [line] = threshold_advice("causes", Weights(""), cases, 0.7)
    assert "only 0 of the 6" in line
    assert "At 0.4, 6 would, beside 3 wrong" in line
    assert not threshold_advice("causes", Weights(""), cases, 0.4)
