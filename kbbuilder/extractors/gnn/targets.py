"""What the GNN is taught about a subgraph. Labels go here and nowhere else."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kbbuilder.config import Relation
from kbbuilder.extractors.gnn.subgraph import Subgraph
from kbbuilder.extractors.learning import Pairs
from kbbuilder.extractors.supervised.cases import Case
from kbbuilder.records import pair_of

POSITIVE_WEIGHT = 4.0
"""The network learns rare relations sooner so. Calibration takes it out again."""
UNKNOWN_WEIGHT = 0.3
"""A table says less by leaving out a pair when it does not know the head at all."""


@dataclass(frozen=True)
class Targets:
    """(rows, relations) each: a subgraph's pairs, then its readings. A weight of 0 means that nothing is known."""

    answers: NDArray[np.bool_]
    weights: NDArray[np.float16]


class Syllabus:
    def __init__(
        self,
        relations: Mapping[str, Relation],
        known: Pairs,
        cases: Mapping[str, Sequence[Case]],
    ) -> None:
        """`known` teaches which pairs are related, and `cases` which sentences say so."""
        self.relations = {name: relations[name] for name in sorted({*known, *cases})}
        self._tabled = np.array([name in known for name in self.relations])
        self._true: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._cases: dict[str, list[tuple[int, Case]]] = defaultdict(list)
        for column, name in enumerate(self.relations):
            for pair in _both_ways(known.get(name, set()), relations[name]):
                self._true[pair].append(column)
            for case in cases.get(name, ()):
                self._cases[case.example.arc.kb_id].append((column, case))
        self._in_table = {entity for pair in self._true for entity in pair}
        for column, case in (each for own in self._cases.values() for each in own):
            if case.example.holds and self._tabled[column]:
                first, second = case.example.arc.pair
                self._true[(second, first) if case.example.inverse else (first, second)].append(column)
        self.fitting = cache(self._fitting)

    def _fitting(self, head_type: str, tail_type: str) -> NDArray[np.bool_]:
        return np.array([relation.accepts(head_type, tail_type) for relation in self.relations.values()])

    def infers(self, head_type: str, tail_type: str) -> bool:
        return bool((self.fitting(head_type, tail_type) & self._tabled).any())

    def targets(self, graph: Subgraph, hidden: Set[tuple[str, str]] = frozenset()) -> Targets:
        """Nothing is taught of the `hidden` pairs, in either direction or on any arc."""
        shape = len(graph.pairs) + len(graph.pair_of_reading), len(self.relations)
        answers, weights = np.zeros(shape, np.bool_), np.zeros(shape, np.float16)
        for pair in graph.asked():
            ends, (head, tail) = graph.ends(pair), graph.pairs[pair]
            if pair_of(*ends) not in hidden:
                weight = 1 if ends[0] in self._in_table else UNKNOWN_WEIGHT
                weights[pair] = weight * (self.fitting(graph.types[head], graph.types[tail]) & self._tabled)
                if true := self._true.get(ends):
                    answers[pair, true] = weights[pair, true] = 1
        for number, arc in enumerate(graph.arcs):
            for column, case in self._cases.get(arc.kb_id, ()) if pair_of(*arc.pair) not in hidden else ():
                row = len(graph.pairs) + 2 * number + case.example.inverse
                answers[row, column], weights[row, column] = case.example.holds, case.weight
        return Targets(answers, weights)


def _both_ways(pairs: Set[tuple[str, str]], relation: Relation) -> Iterator[tuple[str, str]]:
    yield from pairs
    if relation.symmetric:
        yield from ((tail, head) for head, tail in pairs)
