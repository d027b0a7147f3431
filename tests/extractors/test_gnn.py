import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.config import Config
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors import pretrained
from kbbuilder.extractors.gnn import GnnExtractor, fitting, learn, learner, subgraph
from kbbuilder.extractors.gnn.subgraph import subgraphs
from kbbuilder.extractors.gnn.targets import Syllabus
from kbbuilder.extractors.learning import Example, Material
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.supervised.cases import Case
from kbbuilder.records import Mention, Sentence, Via, arc_between, digest, pair_of
from kbbuilder.records.arcs import neighbourhood_of
from tests.extractors.commuters import RELATIONS, sentences
from tests.extractors.known_facts import FIRMS, PEOPLE, TOWNS, id_of

NEW = 55


def votes(world, arcs, others=()):
    return list(GnnExtractor(world.context).vote(arcs, neighbourhood_of([*arcs, *others])))


def believed(world, arcs, others=()):
    return [vote for vote in votes(world, arcs, others) if vote.score >= 0.5]


def test_it_infers_along_a_path_between_entities_that_it_has_never_seen(commuters):
    first, second = arcs = commuters.arcs([" ".join(sentences(NEW))])
    found = {vote.relation: vote for vote in believed(commuters, arcs)}
    assert (found["lives_in"].arc, found["lives_in"].inferred) == (first.kb_id, True)
    assert found["lives_in"].via == Via(second.kb_id, id_of(PEOPLE[NEW]), id_of(TOWNS[NEW]))
    assert (found["works_for"].arc, found["works_for"].inferred) == (first.kb_id, False)
    assert not believed(commuters, commuters.arcs([" ".join(sentences(NEW, "sued"))]))
    assert [line.split(";")[0] for line in commuters.summary.lines] == [
        "lives_in: infers facts",
        "works_for: labels sentences",
    ]


def test_the_second_step_can_be_in_another_document(commuters):
    first, second = commuters.arcs(sentences(NEW))
    assert [vote.via.arc for vote in believed(commuters, [first], [second]) if vote.via] == [second.kb_id]
    assert not [vote for vote in votes(commuters, [first]) if vote.via]


def test_votes_do_not_depend_on_the_batch(commuters):
    arcs = commuters.arcs([*sentences(NEW), " ".join(sentences(NEW + 1))])
    alone = [vote for own in (arcs[:1], arcs[1:2], arcs[2:]) for vote in votes(commuters, own, {*arcs} - {*own})]
    assert {*alone} == {*votes(commuters, arcs)}


def test_no_label_reaches_the_network_by_an_edge_a_mirror_arc_or_a_parallel_one(commuters, tmp_path, monkeypatch):
    """Whatever the labels say, the network is given the very same tensors, in training and in validation."""
    person, firm = PEOPLE[0], FIRMS[0]
    arcs = [*commuters.material.arcs, *commuters.arcs([f"{firm} hired {person}.", f"{person} joined {firm}."])]
    monkeypatch.setattr(learner, "MIN_POSITIVES", 1)

    def given_to_the_network(holds):
        def spy(self, items, epochs):
            seen.extend(inputs.to_dict() for inputs, _ in items)
            raise StopIteration

        seen = []
        monkeypatch.setattr(fitting._Trainer, "run", spy)
        joining = [arc for arc in arcs if {*arc.pair} == {id_of(person), id_of(firm)}]
        labelled = [Example(arc, "works_for", arc.head.type == "ORG", holds) for arc in joining]
        known = {"works_for": {(id_of(person), id_of(firm))} if holds else set(), **commuters.material.known}
        others = [each for each in commuters.material.labelled if each.arc not in joining]
        with pytest.raises(StopIteration):
            learn(commuters.context, Material(arcs=arcs, labelled=labelled + others, known=known), tmp_path)
        return seen

    monkeypatch.setattr(learner, "BARREN", 100)
    for one, other in zip(given_to_the_network(True), given_to_the_network(False), strict=True):
        assert all(torch.equal(torch.as_tensor(one[key]), torch.as_tensor(other[key])) for key in one)


def test_a_held_out_pair_teaches_nothing_by_its_mirror_image_or_a_parallel_arc(commuters):
    person, firm = PEOPLE[0], FIRMS[0]
    arcs = commuters.arcs([f"{firm} hired {person}. {person} joined {firm}."])
    cases = {"works_for": [Case(Example(arc, "works_for", arc.head.type == "ORG")) for arc in arcs]}
    syllabus = Syllabus(RELATIONS, {"works_for": {(id_of(person), id_of(firm))}}, cases)
    [graph] = subgraphs(arcs, neighbourhood_of(arcs), syllabus.infers)
    assert syllabus.targets(graph).answers.sum() == 3
    hidden = syllabus.targets(graph, {pair_of(id_of(person), id_of(firm))})
    assert not hidden.answers.any() and not hidden.weights.any()


def invented(document, pairs):
    for place, (head, tail) in enumerate(pairs):
        ends = [
            Mention(9 * place + n, 9 * place + n + 1, n, n + 1, n, "x", "ORG", entity=str(e))
            for n, e in enumerate((head, tail))
        ]
        words = "x", "x"
        sentence = Sentence(9 * place, 9 * place + 2, "xx", words, (0, 1), words, words, words, (0, 0), tuple(ends))
        yield arc_between(digest(document), sentence, *ends)


PAIRS = st.lists(st.permutations(range(6)).map(lambda entities: entities[:2]), min_size=1, max_size=7)


@given(PAIRS, PAIRS)
def test_the_paths_are_all_those_of_two_steps_with_one_of_its_own(own, others):
    arcs, foreign = list(invented("own", own)), list(invented("other", others))
    [graph] = subgraphs(arcs, neighbourhood_of(arcs + foreign), lambda *_: True)
    mine, every = ({pair for arc in each for pair in (arc.pair, arc.pair[::-1])} for each in (arcs, arcs + foreign))
    expected = {(a, b, c) for a, b in every for m, c in every if b == m and a != c and {(a, b), (b, c)} & mine}
    assert sorted((*graph.ends(first), graph.ends(second)[1]) for first, second, _ in graph.paths) == sorted(expected)
    assert all(graph.ends(across) == (graph.ends(one)[0], graph.ends(two)[1]) for one, two, across in graph.paths)
    assert all(graph.ends(pair) == graph.ends(pair ^ 1)[::-1] for pair in range(len(graph.pairs)))


def test_a_hub_within_one_document_costs_a_bounded_number_of_paths_an_arc():
    arcs = list(invented("own", [("hub", n) for n in range(2000)]))
    graphs = list(subgraphs(arcs, neighbourhood_of(arcs), lambda *_: True))
    assert [arc for graph in graphs for arc in graph.arcs] == arcs
    assert sum(len(graph.paths) for graph in graphs) <= 2 * subgraph.FAN_OUT * (len(arcs) + 16 * len(graphs))


def test_it_says_what_it_lacks(commuters, tmp_path, monkeypatch):
    with pytest.raises(IdleError, match="needs 200 labelled statements"):
        learn(commuters.context, commuters.material, tmp_path)
    with pytest.raises(IdleError, match="kbbuilder train"):
        GnnExtractor(Context(Config(), tmp_path, list, "1"))
    monkeypatch.setattr(pretrained, "has_neural", lambda: False)
    with pytest.raises(ModelError, match="neural"):
        votes(commuters, commuters.material.arcs[:1])


def test_a_denial_is_no_step_of_a_path(commuters):
    first, second = commuters.arcs([sentences(NEW)[0], f"{FIRMS[NEW]} is not based in {TOWNS[NEW]}."])
    assert not [vote for vote in votes(commuters, [first], [second]) if vote.via]


def test_a_folder_of_weights_is_known_by_its_content_wherever_it_is(tmp_path):
    for name, weights in (("here", b"1"), ("moved", b"1"), ("other", b"2")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").write_bytes(weights)
    here, moved, other = (pretrained.identity(str(tmp_path / name)) for name in ("here", "moved", "other"))
    assert here == moved != other
