import random

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from kbbuilder.extractors.discovery import candidates as sampling
from kbbuilder.extractors.discovery.blanks import matched
from kbbuilder.extractors.discovery.candidates import as_builtin, candidates_of, is_telling, sample_of
from kbbuilder.extractors.discovery.profile import Profile
from kbbuilder.extractors.discovery.surroundings import Surroundings, surroundings_of
from kbbuilder.extractors.discovery.transport import QUANTILES, clouds_of, quantiles_of
from tests.extractors.trainer import Trainer


@pytest.fixture
def read(analyser, tmp_path):
    trainer = Trainer(None, analyser, tmp_path, {})
    return lambda *texts: list(filter(is_telling, candidates_of(trainer.arcs(texts))))


def names(candidates):
    return [tuple(mention.text for mention in each.mentions) for each in candidates]


def test_only_joined_mentions_are_candidates_and_the_doer_is_the_head(read):
    found = read("Acme bought Borex, and Ann Lee smiled.", "Dalco was bought by Cyntek.", "Bo Chan is a painter.")
    assert names(found) == [("Acme", "Borex"), ("Cyntek", "Dalco")]
    assert [each.passive for each in found] == [False, True]


def test_a_name_is_the_main_words_of_a_phrase(read):
    found = read("Acme has signed a ten year deal with Borex.", "Dalco controls 29% of Elvar.")
    assert [Profile([each]).name for each in found] == ["signed_deal_with", "controls"]


def test_wordings_of_one_built_in_relation_are_read_in_its_direction(read):
    found = [as_builtin(each) for each in read("Acme bought Borex.", "Dalco is a subsidiary of Cyntek.")]
    assert names(found) == [("Borex", "Acme"), ("Dalco", "Cyntek")]
    profile = Profile(found)
    assert (profile.name, [each.inverse for each in profile.wordings]) == ("owned_by", [True, False])


def test_a_sample_is_bounded_and_ignores_order_copies_and_long_lists(read, monkeypatch):
    found = read(
        "Acme sued Borex.", "Acme  sued Borex!", "Ivex bought Dalco, Elvar, Fintor and Gavix.", "Korvo sued Lumet."
    )
    sample = sample_of(found)
    assert sorted(head for head, _ in names(sample)) == ["Acme", "Ivex", "Ivex", "Korvo"]
    assert sample_of(random.Random(0).sample(found, len(found))) == sample
    monkeypatch.setattr(sampling, "MAX_ARCS", 3)
    assert sample_of(found) == sample[:3]


def test_neighbours_mind_direction(read):
    found = read("Acme bought Borex.", "Borex was acquired by Acme.", "Borex sued Acme.", "Acme sued Dalco.")
    assert surroundings_of(found)[0] == Surroundings(same_head=[1, 3], same_tail=[1], parallel=[1], adjacent=[2, 3])


def test_the_distance_between_quantiles_is_the_cost_of_the_best_transport_on_each_axis():
    points = np.random.default_rng(0).normal(size=(2 * QUANTILES, 5)).astype(np.float32)
    sides = [range(QUANTILES), range(QUANTILES, 2 * QUANTILES)]
    neighbours = [[other for other in side if other != row] for side in sides for row in side]
    described = quantiles_of(clouds_of(neighbours, np.zeros_like(points)), points)
    one, other = (np.sort(points[side], axis=0) for side in sides)
    assert ((described[0] - described[-1]) ** 2).sum() == pytest.approx(((one - other) ** 2).mean(axis=0).sum())


def test_a_neighbour_whose_phrase_disagrees_has_no_mass():
    phrases = np.array([[1, 0], [1, 0], [0, 1], [0, 0]], np.float32)
    assert clouds_of([[1, 2, 3], [], [], []], phrases).toarray()[0] == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3])


def test_wordings_of_parallel_arcs_come_together_and_those_of_adjacent_arcs_do_not():
    noise = np.random.default_rng(0).normal(0, 0.05, (400, 8))
    wordings = normalize(np.eye(8)[np.arange(400) % 4] + noise).astype(np.float32)
    surroundings = [Surroundings([], [], [row ^ 1], [row ^ 2, row ^ 3]) for row in range(400)]
    trained = matched(wordings, surroundings, 0)
    assert trained[0] @ trained[1] > wordings[0] @ wordings[1] + 0.3
    assert trained[0] @ trained[2] < wordings[0] @ wordings[2]
    assert np.array_equal(matched(wordings, surroundings, 0), trained)
