"""An invented world in which no sentence says where anyone lives: it takes two."""

import pytest

from kbbuilder.config import Relation
from kbbuilder.extractors.gnn import fitting, learner
from kbbuilder.extractors.learning import Example, Material
from kbbuilder.extractors.store import publish_model
from tests.extractors.known_facts import FIRMS, PEOPLE, TOWNS, World, id_of

CONFIG = """
builtin_relations = false
[relations.lives_in]
head = ["PERSON"]
tail = ["GPE"]
[relations.works_for]
head = ["PERSON"]
tail = ["ORG"]
"""
RELATIONS = {
    "lives_in": Relation(head=("PERSON",), tail=("GPE",)),
    "works_for": Relation(head=("PERSON",), tail=("ORG",)),
}
TAUGHT = 48


def sentences(n, tie="works for"):
    return f"{PEOPLE[n]} {tie} {FIRMS[n]}.", f"{FIRMS[n]} is based in {TOWNS[n]}."


def material(world):
    """Every other person only sues the firm, and in every other case the two sentences are two documents."""
    pairs = [sentences(n, "sued" if n % 2 else "works for") for n in range(TAUGHT)]
    arcs = world.arcs([text for n, pair in enumerate(pairs) for text in (pair if n % 4 < 2 else [" ".join(pair)])])
    labelled = [Example(arc, "works_for", False, "works" in arc.excerpt) for arc in arcs if arc.head.type == "PERSON"]
    known = {"lives_in": {(id_of(PEOPLE[n]), id_of(TOWNS[n])) for n in range(0, TAUGHT, 2)}}
    return Material(arcs=arcs, labelled=labelled, known=known)


def trained(analyser, models):
    world = World(analyser, models, "gnn", RELATIONS)
    world.material = material(world)

    def write(folder):
        world.summary = learner.learn(world.context, world.material, folder)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learner, "MIN_POSITIVES", 20)
        patch.setattr(learner, "HELD_OUT", 3)
        patch.setattr(fitting, "AVERAGING", 0.9)
        publish_model(models, "gnn", write, {})
    return world
