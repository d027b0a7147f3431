import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.config import Config, builtin_relations
from kbbuilder.english.steps import steps_among
from kbbuilder.extractors.starter_gnn import StarterGnn
from kbbuilder.extractors.starter_gnn.subgraph import FAN_OUT, subgraphs
from kbbuilder.extractors.starter_gnn.voting import WEIGHTS
from kbbuilder.records import Mention, Neighbourhood, Sentence, arc_between, arcs_of, digest
from kbbuilder.records.qualifiers import Tenure, before
from scripts.gnn_training.export import restored, tensors

TEXTS = [
    "Tarn Foods is based in Selwick.",
    "Selwick is a village in Orsay County. Orsay County is a rural area in Oregon. Ada Roe was born in Selwick.",
    "Ada Roe was born in Dunholm. Born in Selwick, Ada Roe studied law. Ada Roe is a native of Selwick.",
]


@pytest.fixture(scope="module")
def gnn():
    return StarterGnn(Config(relations=dict(builtin_relations())))


@pytest.fixture(scope="module")
def world(parse):
    arcs = [list(arcs_of(digest(text), parse(text))) for text in TEXTS]
    return arcs, Neighbourhood(steps=steps_among((arc for own in arcs for arc in own), {}))


def test_the_shipped_graph_gives_pytorch_geometrics_answers(gnn, world):
    documents, around = world
    graphs = [
        *subgraphs(documents[0], Neighbourhood()),
        *(each for own in documents for each in subgraphs(own, around)),
    ]
    assert any(graph.rivals for graph in graphs) and {bool(len(graph.inputs["paths"])) for graph in graphs} == {0, 1}
    network = restored(WEIGHTS)
    for graph in graphs:
        with torch.no_grad():
            for ours, theirs in zip(gnn.read(graph), network(**tensors(graph)), strict=True):
                np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-3)


def test_votes_depend_neither_on_the_batch_nor_on_the_order(gnn, world):
    documents, around = world
    alone = [vote for own in documents for vote in gnn.vote(own, around)]
    assert alone and {*alone} == {*gnn.vote([arc for own in documents for arc in own][::-1], around)}


def test_it_infers_only_the_relations_that_are_published(world):
    gnn = StarterGnn(Config(relations={"born_in": builtin_relations()["born_in"]}))
    assert {vote.relation for vote in gnn.vote(world[0][1], world[1])} == {"born_in"}


def test_a_hub_within_one_document_costs_a_bounded_number_of_paths_an_arc():
    def arc(place):
        ends = [
            Mention(9 * place + n, 9 * place + n + 1, n, n + 1, n, "x", "ORG", entity=str(n * place)) for n in (0, 1)
        ]
        words = "x", "x"
        sentence = Sentence(9 * place, 9 * place + 2, "xx", words, (0, 1), words, words, words, (0, 0), tuple(ends))
        return arc_between("document", sentence, *ends)

    graphs = list(subgraphs(map(arc, range(1, 1001)), Neighbourhood()))
    assert sum(graph.own for graph in graphs) == 1000
    assert sum(len(graph.inputs["paths"]) for graph in graphs) <= 2 * FAN_OUT * 1000


YEARS = st.none() | st.integers(2000, 2005).map(str)
TENURES = st.builds(Tenure, YEARS, YEARS, st.booleans()).filter(
    lambda each: not (each.valid_from and each.valid_to and before(each.valid_to, each.valid_from))
)


@given(TENURES, TENURES)
def test_a_shared_time_lies_within_both(one, other):
    shared = one.shared(other)
    assert shared == other.shared(one)
    for each in (one, other) if shared else ():
        assert (shared.valid_from or "") >= (each.valid_from or "") and (shared.valid_to or "~") <= (
            each.valid_to or "~"
        )
        assert (shared.valid_from or "") <= (shared.valid_to or "~") and shared.former >= each.former
