"""`kb.graph` against the definitions, worked out here from plain lists of arcs."""

import json
from itertools import product
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from kbbuilder.errors import InputError, UsageError
from kbbuilder.graph.keys import arc_key
from kbbuilder.records import digest
from kbbuilder.records.results import EntitySummary

RELATIONS = ("owned_by", "works_for", "spouse")
ENTITIES = [EntitySummary(digest(name), name, "ORG", (), 1) for name in "ABCDE"]


class Stored(NamedTuple):
    head: int
    tail: int
    relations: frozenset
    inverse_relations: frozenset
    kind: str


ends = st.integers(0, len(ENTITIES) - 1)
labels = st.frozensets(st.sampled_from(RELATIONS), max_size=2)
kinds = st.sampled_from(["sentence", "sentence", "sentence", "imported", "user's"])
graphs = st.lists(
    st.builds(Stored, ends, ends, labels, labels, kinds).filter(
        lambda arc: arc.head != arc.tail or arc.kind != "sentence"
    ),
    min_size=3,
    max_size=14,
)
on_one_server = settings(
    max_examples=20, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def store(kb, cypher, wipe):
    """Makes these arcs the graph, beside a user's namesake of each entity, and returns ours by id."""
    kb.status()

    def store(arcs):
        wipe()
        rows = []
        for number, arc in enumerate(arcs):
            head, tail, rank = ENTITIES[arc.head].kb_id, ENTITIES[arc.tail].kb_id, digest(number, length=12)
            row = {key: sorted(getattr(arc, key)) or None for key in ("relations", "inverse_relations")}
            if arc.kind != "user's":
                row |= {"kb_id": digest(number), "document": "d", "imported": arc.kind == "imported" or None}
            if arc.kind != "imported":
                row |= {"sentence": str(number), "head": [0, 1], "tail": [2, 3]}
                row |= {"head_key": arc_key(head, rank=rank), "tail_key": arc_key(tail, rank=rank)}
            rows.append([arc.head, arc.tail, row])
        cypher(
            """UNWIND $entities AS row
            CREATE (e:Entity {kb_id: row[0], name: row[1], type: 'ORG', aliases: [], documents: 1})
            CREATE (e)-[:ARC {relations: ['owned_by']}]->(:Entity {name: row[1]})
            WITH collect(e) AS nodes UNWIND $arcs AS row WITH nodes[row[0]] AS head, nodes[row[1]] AS tail, row
            CREATE (head)-[a:ARC]->(tail) SET a = row[2]""",
            entities=[[entity.kb_id, entity.name] for entity in ENTITIES],
            arcs=rows,
        )
        return {digest(number): arc for number, arc in enumerate(arcs) if arc.kind != "user's"}

    return store


def edges(ours, relation):
    """The relation graph, as each arc's id and the places of the relation's head and tail."""
    found = []
    for kb_id, arc in ours.items():
        forwards, backwards = relation in arc.relations, relation in arc.inverse_relations
        if relation == "spouse":
            forwards = backwards = forwards or backwards
        found += [(kb_id, arc.head, arc.tail)] * forwards + [(kb_id, arc.tail, arc.head)] * backwards
    return sorted(found)


def place(name):
    return "ABCDE".index(name)


def places(entities):
    return sorted(place(entity.name) for entity in entities)


@on_one_server
@given(graphs, ends, st.sampled_from([*RELATIONS, None]))
def test_incident_arcs_neighbours_and_degrees(kb, store, arcs, at, relation):
    ours, graph, entity = store(arcs), kb.graph, ENTITIES[at]
    chosen = [edge for name in ([relation] if relation else RELATIONS) for edge in edges(ours, name)]
    touching = {kb_id for kb_id, arc in ours.items() if at in arc[:2]}
    incident = touching & {edge[0] for edge in chosen} if relation else touching
    assert [arc.kb_id for arc in graph.incident(entity, relation)] == sorted(incident)
    out = {tail for _, head, tail in chosen if head == at} - {at}
    into = {head for _, head, tail in chosen if tail == at} - {at}
    for wanted, listed, counted in (
        (out, graph.out_neighbours, graph.out_degree),
        (into, graph.in_neighbours, graph.in_degree),
        (out | into, graph.neighbours, graph.degree),
    ):
        assert (places(listed(entity, relation)), counted(entity, relation)) == (sorted(wanted), len(wanted))
    anyhow = {end for kb_id in touching for end in ours[kb_id][:2]} - {at}
    assert places(graph.neighbours(entity, unlabelled=True)) == sorted(anyhow)
    assert graph.degree(entity, unlabelled=True) == len(anyhow)


@on_one_server
@given(graphs)
def test_relation_graphs_and_mirrors(kb, store, arcs):
    ours, graph = store(arcs), kb.graph
    for relation in RELATIONS:
        found = sorted((arc.kb_id, place(arc.head), place(arc.tail)) for arc in graph.relation_graph(relation))
        assert found == edges(ours, relation)
    stored = list(graph.arcs())
    assert {arc.kb_id: (place(arc.head), place(arc.tail)) for arc in stored} == {k: v[:2] for k, v in ours.items()}
    for arc in stored[:2]:
        mirror = graph.mirror(arc.kb_id)
        assert (mirror.head_id, mirror.head_span, mirror.sentence) == (arc.tail_id, arc.tail_span, arc.sentence)
        assert (mirror.relations, mirror.inverse_relations) == (arc.inverse_relations, arc.relations)
        assert graph.mirror(mirror) == arc != mirror == graph.mirror(arc)


def within(ours, centres, k):
    steps, reached = dict.fromkeys(centres, 0), set()
    for step in range(1, k + 1):
        reached = {kb_id for kb_id, arc in ours.items() if steps.keys() & arc[:2]}
        steps = {end: step for kb_id in reached for end in ours[kb_id][:2]} | steps
    return reached, steps


def shape(subgraph):
    assert [entity.kb_id for entity in subgraph.entities] == sorted(subgraph.steps)
    return {arc.kb_id for arc in subgraph.arcs}, {place(e.name): subgraph.steps[e.kb_id] for e in subgraph.entities}


@on_one_server
@given(graphs, ends, st.integers(0, 3), st.integers(1, 3), st.integers(0, 9))
def test_neighbourhoods_exact_and_capped(kb, store, arcs, at, k, fan_out, seed):
    ours, graph, entity = store(arcs), kb.graph, ENTITIES[at]
    assert shape(graph.neighbourhood(entity, k)) == within(ours, [at], k)
    for arc in graph.incident(entity)[:1]:
        reached, steps = within(ours, ours[arc.kb_id][:2], k)
        assert shape(graph.neighbourhood(arc.mirror(), k)) == (reached | {arc.kb_id}, steps)

    worded = {kb_id: arc for kb_id, arc in ours.items() if arc.kind == "sentence"}
    assert shape(graph.neighbourhood(entity, k, fan_out=99, seed=seed)) == within(worded, [at], k)
    samples = [shape(graph.neighbourhood(each, 1, fan_out=fan_out, seed=seed))[0] for each in ENTITIES]
    for own, sample in enumerate(samples):
        touching = within(worded, [own], 1)[0]
        assert sample <= touching
        assert len(sample) == min(fan_out, len(touching))
    reached, steps = shape(graph.neighbourhood(entity, k, fan_out=fan_out, seed=seed))
    assert reached == {kb_id for own, step in steps.items() if step < k for kb_id in samples[own]}


def test_seeds_reach_all_of_a_hubs_arcs(kb, store):
    ours = store([Stored(*pair, frozenset(), frozenset(), "sentence") for pair in [(0, 1), (2, 0)] * 6])
    samples = [shape(kb.graph.neighbourhood(ENTITIES[0], fan_out=4, seed=seed))[0] for seed in range(40)]
    assert set().union(*samples) == set(ours)


TEXTS = {
    "a": "Halden Marine Inc. bought Voltara Batteries Ltd.",
    "b": "Voltara Batteries Ltd. is a subsidiary of Halden Marine Inc.",
    "c": "Halden Marine Inc. thanked Voltara Batteries Ltd.",
    "d": "Halden Marine Inc. bought Brightwater Propulsion Ltd.",
    "e": "Ingrid Solberg married Tomas Lindqvist.",
}


def test_the_graph_of_real_text_and_known_facts(kb, add, cli, tmp_path):
    add(**TEXTS)
    known = tmp_path / "known.csv"
    known.write_text("head,relation,tail\nIngrid Solberg,works_for,Halden Marine\n")
    kb.import_file(known)
    graph = kb.graph
    owned = {(arc.document, arc.head[:7], arc.mirrored) for arc in graph.relation_graph("OWNED_BY")}
    assert owned == {("a", "Voltara", True), ("b", "Voltara", False), ("d", "Brightw", True)}
    assert (graph.in_degree("Halden Marine"), graph.out_degree("Halden Marine")) == (3, 0)
    assert [arc.sentence for arc in graph.incident("Halden Marine", "works_for")] == [None]
    for one, other in (("Ingrid Solberg", "Tomas Lindqvist"), ("Tomas Lindqvist", "Ingrid Solberg")):
        assert [entity.name for entity in graph.out_neighbours(one, "spouse")] == [other]

    [line] = cli("evaluate", "--json").stdout.splitlines()
    assert {row.pop("relation"): list(row.values()) for row in json.loads(line)["assumptions"]} == {
        "owned_by": [2, 0.5, 1, 0, 1],
        "spouse": [1, None, 0, 1, 1],
        "works_for": [1, None, 0, 1, 1],
    }
    result = cli("evaluate")
    assert ["owned_by", "2", "0.50", "of", "1", "0.00", "1.000"] in [
        line.split() for line in result.stdout.splitlines()
    ]
    assert "kbbuilder import" in result.stderr


def test_mistakes_are_named(kb, store):
    store([])
    with pytest.raises(InputError, match="no entity is called 'Nobody'"):
        kb.graph.degree("Nobody")
    with pytest.raises(InputError, match="no arc"):
        kb.graph.mirror("abc")
    with pytest.raises(UsageError, match="no relation 'likes'"):
        kb.graph.relation_graph("likes")
    with pytest.raises(UsageError, match="either"):
        kb.graph.degree(ENTITIES[0], "spouse", unlabelled=True)
    with pytest.raises(UsageError, match="fan_out"):
        kb.graph.neighbourhood(ENTITIES[0], fan_out=0)


@settings(on_one_server, max_examples=8)
@given(graphs)
def test_the_pyg_export_is_valid_and_holds_every_relation_graph(kb, store, arcs):
    ours = store(arcs)
    data = kb.graph.to_pyg()
    assert data.validate()
    assert (data.num_nodes, data.num_edges, data.x.sum()) == (len(ENTITIES), 2 * len(ours), len(ENTITIES))
    pairs = [[place(data.name[end]) for end in edge] for edge in data.edge_index.T.tolist()]
    for relation in RELATIONS:
        marked = data.edge_label[:, data.relations[relation]].nonzero().flatten().tolist()
        assert sorted((data.arc_id[edge], *pairs[edge]) for edge in marked) == edges(ours, relation)
    for k, mirrors in product((0, 1), (False, True)):
        around = kb.graph.neighbourhood(ENTITIES[0], k)
        part = kb.graph.to_pyg(around, mirrors=mirrors)
        assert part.validate()
        assert part.edge_mirrored.tolist() == [False] * len(around.arcs) + [True] * len(around.arcs) * mirrors
