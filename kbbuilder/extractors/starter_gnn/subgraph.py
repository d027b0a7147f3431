"""A stretch of a document, with what other documents say of its entities, as the arrays that the network reads.

A pair is two entities in order, and its mirror image is the pair whose number differs in the last bit. A route is a way
to a pair: by the pair's own steps, or along a path of two pairs.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kbbuilder.config import builtin_relations
from kbbuilder.english.steps import joins_documents, shared_ends, step_of
from kbbuilder.english.well_known import rank_of
from kbbuilder.extractors.starter_gnn.rivals import rivals_among, superseded
from kbbuilder.extractors.starter_gnn.traits import Ints, Traits, of_step
from kbbuilder.records import DATE, Arc, Neighbourhood
from kbbuilder.records.qualifiers import Tenure
from kbbuilder.records.steps import Step
from kbbuilder.starter.outputs import RELATIONS

STRETCH = 300
"""Arcs. A stretch ends at the first break between sentences after this many, or else at twice as many."""
FAN_OUT = 24
"""Of the pairs that leave an entity, one of the first so many is on every path through it."""
COLUMNS = {name: column for column, name in enumerate(RELATIONS)}


@dataclass(frozen=True)
class Subgraph:
    steps: Sequence[Step]
    own: int
    """So many of the first steps are the document's."""
    entities: Sequence[str]
    types: Sequence[str]
    best: Sequence[Step]
    """For each two pairs that steps join, which come first: the step to show, the document's own if it has one."""
    route_pairs: Ints
    """The pair that each route leads to. First come the paths, then the document's own pairs."""
    fitting: NDArray[np.bool_]
    """(pairs, relations): whether the types allow it."""
    rivals: Sequence[tuple[int, int]]
    """Each of the document's steps that another may contradict, with that other."""
    inputs: dict[str, NDArray[Any]]

    def ends(self, pair: int) -> tuple[str, str]:
        head, tail = self.inputs["ends"][pair]
        return self.entities[head], self.entities[tail]

    def steps_of(self, route: int) -> list[Step]:
        """The document's own step first."""
        paths = self.inputs["paths"]
        pairs = sorted(paths[route, :2]) if route < len(paths) else [self.route_pairs[route]]
        return [self.best[pair // 2] for pair in pairs]


def subgraphs(arcs: Iterable[Arc], around: Neighbourhood) -> Iterator[Subgraph]:
    """The arcs must be those of whole documents."""
    ordered = sorted(arcs, key=lambda arc: (arc.document, arc.head.start, arc.tail.start, arc.kb_id))
    for _, document in groupby(ordered, key=lambda arc: arc.document):
        for stretch in _stretches(arc for arc in document if all(arc.pair)):
            if own := [(step, arc) for arc in stretch if (step := step_of(arc, around.dates))]:
                yield _subgraph(stretch, own, _foreign([step for step, _ in own], stretch, around))


def _stretches(arcs: Iterable[Arc]) -> Iterator[list[Arc]]:
    stretch: list[Arc] = []
    for arc in arcs:
        at_break = stretch and arc.sentence.start != stretch[-1].sentence.start
        if len(stretch) >= (STRETCH if at_break else 2 * STRETCH):
            yield stretch
            stretch = []
        stretch.append(arc)
    yield stretch


def _foreign(own: Sequence[Step], stretch: Sequence[Arc], around: Neighbourhood) -> list[Step]:
    """A sample's step may stand for others beside one of the stretch's own, and is then kept for their sake."""
    taken = {arc.kb_id for arc in stretch}
    entities = sorted({entity for step in own if joins_documents(step) for entity in shared_ends(step)})
    found = (step for entity in entities for step in around.steps.get(entity, ()))
    return [step for step in found if step.arc not in taken or step.support > 1]


def _subgraph(stretch: Sequence[Arc], own: Sequence[tuple[Step, Arc]], foreign: Sequence[Step]) -> Subgraph:
    steps = [*(step for step, _ in own), *foreign]
    types: dict[str, str] = {}
    for step in steps:
        for entity, kind in zip((step.head, step.tail), step.types, strict=True):
            if types.get(entity, "NORP") == "NORP":  # "Italian" tells less than "Italy".
                types[entity] = "GPE" if rank_of(entity, kind) == "country" else kind
    numbers, kinds = {entity: number for number, entity in enumerate(types)}, list(types.values())
    pairs: dict[tuple[int, int], int] = {}

    def pair(head: int, tail: int) -> int:
        if (head, tail) not in pairs:
            pairs[head, tail] = len(pairs)
            pairs[tail, head] = len(pairs)
        return pairs[head, tail]

    forwards = [pair(numbers[step.head], numbers[step.tail]) for step in steps]
    own_pairs = (max(forwards[: len(own)]) | 1) + 1
    parallel: list[list[Step]] = [[] for _ in range(len(pairs) // 2)]
    for at, (step, forward) in enumerate(zip(steps, forwards, strict=True)):
        parallel[forward // 2] += [step] * (at < len(own) or forward >= own_pairs)
    best = [max(each, key=lambda step: step.chance) for each in parallel]
    paths = [
        (first, second, pair(head, tail))
        for first, second, head, tail in _paths(list(pairs), own_pairs, best, superseded(steps), kinds)
    ]
    ends, path_rows = np.array(list(pairs)), np.array(paths, np.int64).reshape(-1, 3)
    known, rivals = Traits(stretch), list(rivals_among(steps, len(own)))
    inputs = {
        "readings": _readings(steps),
        "step_codes": np.array(
            [way for step, arc in (*own, *zip(foreign, repeat(None))) for way in of_step(step, arc)]
        ),
        "step_pairs": np.array([forward ^ backwards for forward in forwards for backwards in (0, 1)]),
        "entity_codes": np.array([known.of_entity(entity, kind) for entity, kind in types.items()]),
        "pair_codes": known.of_pairs(list(types), ends),
        "ends": ends,
        "joined": np.arange(2 * len(best)),
        "paths": path_rows,
        "own_pairs": np.arange(own_pairs),
        "rivals": np.array([(forwards[one], forwards[other]) for one, other in rivals], np.int64).reshape(-1, 2),
    }
    distinct, kind_of = np.unique(kinds, return_inverse=True)
    by_kinds = np.array([[_fitting(head, tail) for tail in distinct.tolist()] for head in distinct.tolist()])
    fitting = by_kinds[kind_of[ends[:, 0]], kind_of[ends[:, 1]]]
    routes = np.concatenate([path_rows[:, 2], inputs["own_pairs"]])
    return Subgraph(steps, len(own), list(types), kinds, best, routes, fitting, rivals, inputs)


def _paths(
    pairs: Sequence[tuple[int, int]], own: int, best: Sequence[Step], ended: set[str], kinds: Sequence[str]
) -> Iterator[tuple[int, int, int, int]]:
    """Two pairs, at least one of them the document's, that held at the same time; and the ends of their path."""
    leaving: dict[int, list[tuple[int, int, Tenure | None]]] = defaultdict(list)
    for number in sorted(range(len(pairs)), key=lambda number: -best[number // 2].chance):
        (middle, end), step = pairs[number], best[number // 2]
        if kinds[middle] != DATE and step.arc not in ended:
            leaving[middle].append((end, number, None if step.tenure == Tenure() else step.tenure))
    for ways in leaving.values():
        for place, (one, to_one, when) in enumerate(ways[:FAN_OUT]):
            for other, to_other, other_when in ways[place + 1 :]:
                if (to_one < own or to_other < own) and not (when and other_when and not when.shared(other_when)):
                    if _can_relate(kinds[one], kinds[other]):
                        yield to_one ^ 1, to_other, one, other
                    if _can_relate(kinds[other], kinds[one]):
                        yield to_other ^ 1, to_one, other, one


@cache
def _fitting(head_type: str, tail_type: str) -> NDArray[np.bool_]:
    return np.array([builtin_relations()[name].accepts(head_type, tail_type) for name in RELATIONS])


@cache
def _can_relate(head_type: str, tail_type: str) -> bool:
    return bool(_fitting(head_type, tail_type).any())


def _readings(steps: Sequence[Step]) -> NDArray[np.float32]:
    """(2 steps, 2 relations): the chances along each step and against it, then the same of its mirror image."""
    chances = np.zeros((len(steps), 2, len(RELATIONS)), np.float32)
    for row, step in enumerate(steps):
        for reading in step.readings:
            chances[row, int(reading.inverse), COLUMNS[reading.relation]] = reading.chance
    return np.stack([chances, chances[:, ::-1]], axis=1).reshape(2 * len(steps), -1)
