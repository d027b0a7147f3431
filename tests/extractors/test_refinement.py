from itertools import product

import numpy as np
import pytest

from kbbuilder.errors import ModelError
from kbbuilder.extractors import refinement
from kbbuilder.extractors.bags import LABELLED, Bag
from kbbuilder.extractors.pair_vectors import MentionPair, pair_vectors
from kbbuilder.extractors.refinement import Lesson, Refiner, refine
from kbbuilder.extractors.store import StoredModel
from tests.extractors.known_facts import FIRMS, World

TAUGHT = {"bought": True, "acquired": True, "owns": True, "sued": False, "criticised": False, "praised": False}


@pytest.fixture(scope="module")
def pairs_in(analyser):
    world = World(analyser, None, None, {})
    return lambda texts: [MentionPair(arc.sentence, arc.head, arc.tail) for arc in world.arcs(texts)]


@pytest.fixture(scope="module")
def taught(pairs_in):
    cases = list(product(range(11), TAUGHT))
    pairs = pairs_in([f"{FIRMS[n]} {verb} {FIRMS[n + 20]}." for n, verb in cases])
    bags = [Bag([row], TAUGHT[verb], LABELLED, group=str(n)) for row, (n, verb) in enumerate(cases)]
    return pairs, bags


def test_vectors_carry_a_relation_to_new_words_until_the_starter_changes(taught, pairs_in, tmp_path, monkeypatch):
    pairs, bags = taught
    noise = np.random.default_rng(0).random(len(bags)) < 0.5
    at_random = [bag._replace(listed=bool(holds)) for bag, holds in zip(bags, noise, strict=True)]
    lessons = {"mine": Lesson(bags, np.zeros(len(bags))), "noise": Lesson(at_random, np.zeros(len(bags)))}
    monkeypatch.setattr(refinement, "MIN_POSITIVES", 20)
    assert refine(pairs, lessons, tmp_path) == ["mine"]

    new = pairs_in([f"{FIRMS[50]} {verb} {FIRMS[51]}." for verb in ("purchased", "blamed")])
    model, undecided = StoredModel(tmp_path, "1", {}), np.full((2, 2), 0.5)
    refiner = Refiner(model)
    scores = refiner.refined(undecided, list(lessons), new.__getitem__)
    assert scores[0, 0] > 0.7 > 0.3 > scores[1, 0]
    assert scores[:, 1].tolist() == [0.5, 0.5]

    next(tmp_path.glob("*.npz")).write_text("damaged")
    with pytest.raises(ModelError, match="kbbuilder train"):
        Refiner(model).refined(undecided, list(lessons), new.__getitem__)
    monkeypatch.setattr(refinement, "vectors_version", lambda: "later")
    assert Refiner(model).version == model.version != refiner.version
    assert np.array_equal(Refiner(model).refined(undecided, list(lessons), new.__getitem__), undecided)


def test_a_vector_does_not_depend_on_what_else_is_asked_for(pairs_in):
    pairs = pairs_in([f"{FIRMS[0]} bought {', '.join(FIRMS[1:35])} and {FIRMS[35]}.", f"{FIRMS[0]} sued {FIRMS[1]}."])
    assert np.array_equal(pair_vectors(pairs)[[33, -1]], np.vstack([pair_vectors([pairs[at]]) for at in (33, -1)]))
