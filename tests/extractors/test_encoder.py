import numpy as np
import pytest

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors import pretrained
from kbbuilder.extractors.encoder import EncoderExtractor, learn, learner, windows
from kbbuilder.extractors.encoder.model import NETWORK_FILE, EncoderModel
from kbbuilder.extractors.learning import Example, Material
from kbbuilder.extractors.store import current_model, publish_model
from kbbuilder.records import Neighbourhood
from tests.extractors.known_facts import FIRMS, World

WORDINGS = {
    "{} bought {}.": (True, False),
    "{} was acquired by {}.": (False, True),
    "{} sued {}.": (False, False),
    "{} was criticised by {}.": (False, False),
}


@pytest.fixture(scope="module")
def world(analyser, tmp_path_factory):
    world = World(analyser, tmp_path_factory.mktemp("encoder"), "encoder", {"buys": Relation(head=("ORG",))})
    labelled = [
        Example(arc, "buys", inverse, answers[inverse])
        for wording, answers in WORDINGS.items()
        for arc in world.arcs([wording.format(FIRMS[n], FIRMS[n + 20]) for n in range(10)])
        for inverse in (False, True)
    ]
    world.material = Material(labelled=labelled)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learner, "MIN_POSITIVES", 20)
        patch.setattr("kbbuilder.extractors.encoder.fitting.BATCH_PIECES", 110)
        publish_model(world.context.models, "encoder", lambda folder: learn(world.context, world.material, folder), {})
    world.extractor = EncoderExtractor(world.context)
    return world


def folder_of(world):
    return current_model(world.context.models, "encoder").folder


def test_it_learns_a_relation_with_its_direction_and_knows_words_that_are_alike(world):
    def score(wording):
        return world.score(wording, "buys", FIRMS[50], FIRMS[51])

    assert min(map(score, ["{} bought {}.", "{1} was acquired by {0}.", "{} purchased {}."])) > 0.5
    assert max(map(score, ["{1} bought {0}.", "{} was acquired by {}.", "{} sued {}."])) < 0.5


def test_a_vote_does_not_depend_on_the_batch(world):
    arcs = world.arcs([f"{FIRMS[0]} bought {FIRMS[1]} and {FIRMS[2]}.", f"{FIRMS[3]} bought {FIRMS[4]} last year."])

    def scores(*groups):
        votes = (vote for group in groups for vote in world.extractor.vote(group, Neighbourhood()))
        return {(vote.arc, vote.inverse): round(vote.score, 4) for vote in votes}

    assert scores(arcs) and scores(arcs) == scores(*([arc] for arc in arcs))


def test_a_long_sentence_is_read_in_windows(world):
    filler = "and then more rain fell " * windows.MAX_PIECES
    arcs = world.arcs([f"{FIRMS[0]} bought {FIRMS[1]} {filler}and {FIRMS[2]} bought {FIRMS[3]}."])
    logits = EncoderModel(folder_of(world)).logits(arcs[0].sentence, [(arc.head, arc.tail) for arc in arcs])
    assert np.isfinite(logits).all(axis=1).tolist() == [True, False, False, False, False, True]


def test_it_says_what_it_lacks(world, tmp_path):
    with pytest.raises(IdleError, match="needs 200 labelled statements"):
        learn(world.context, world.material, tmp_path)
    with pytest.raises(ModelError, match="safetensors"):
        pretrained.load(str(tmp_path))
    for file in folder_of(world).iterdir():
        if file.is_file():
            (tmp_path / file.name).write_bytes(file.read_bytes()[: 1000 if file.name == NETWORK_FILE else None])
    with pytest.raises(ModelError, match="train it again"):
        EncoderModel(tmp_path)
