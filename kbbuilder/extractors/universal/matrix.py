"""The matrix of pairs by patterns and relations: which cells are filled, and which may be drawn as negatives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from kbbuilder.extractors.bags import Bag, Floats, fit, matrix_of
from kbbuilder.extractors.distant.instances import Instance, Pair, vocabulary
from kbbuilder.extractors.distant.survey import Survey
from kbbuilder.extractors.universal.pairs import PATTERN, bare_row, pattern_of, row_of
from kbbuilder.records import Neighbourhood, digest, pair_of

FOLDS = 4
_MAX_FEATURES = 40_000
_MAX_PATTERN_CELLS = 20_000
_BARE_WEIGHT = 6
"""How many pairs' worth of negatives say that types alone make no fact. It matters only on a small corpus."""
_LONE_WEIGHT = 0.5
_CALIBRATION_PENALTY = 0.3


class Cells(NamedTuple):
    rows: NDArray[np.intp]
    chances: Floats
    """Cumulative. A pair is as likely whatever its number of arcs, and likelier if its label is reliable."""

    def draw(self, random: np.random.Generator, count: int) -> NDArray[np.intp]:
        return np.asarray(self.rows[np.searchsorted(self.chances, random.random(count) * self.chances[-1])])


class Column(NamedTuple):
    """A relation's cells."""

    filled: Cells
    empty: Cells


class PatternCells(NamedTuple):
    rows: csr_matrix
    """(cells, features): each cell's pair without the cell."""
    columns: NDArray[np.intp]
    """Each cell's pattern, as a feature."""


class Matrix:
    """A row for each instance, a bare one for each listed pair, and a lone one for each instance of several."""

    def __init__(self, instances: list[Instance], surveys: Mapping[str, Survey], around: Neighbourhood) -> None:
        rows = [row_of(instance, around) for instance in instances]
        firsts = list(dict.fromkeys(bag[0] for found in surveys.values() for bag in found.listed.values()))
        self.features = vocabulary(instances, rows, _MAX_FEATURES)
        sizes = Counter(instance.pair for instance in instances)
        shared = [instance for instance in instances if sizes[instance.pair] > 1]
        bare_rows = (bare_row(instance, around) for instance in firsts)
        lone_rows = (row_of(instance, Neighbourhood(around.incident)) for instance in shared)
        self.pairs = matrix_of(chain(rows, bare_rows, lone_rows), self.features)
        self._places = {instance: place for place, instance in enumerate(instances)}
        self._bare = {instance: len(rows) + place for place, instance in enumerate(firsts)}
        self._lone = {self._places[each]: len(rows) + len(firsts) + place for place, each in enumerate(shared)}
        folds = _deal([*(found.listed for found in surveys.values()), [instance.pair for instance in instances]])
        self.folds = np.array([folds[pair_of(*instance.pair)] for instance in (*instances, *firsts, *shared)])
        cells = _pattern_cells(instances, self.features)
        self.patterns = PatternCells(
            matrix_of((row_of(each, around, hidden=pattern_of(each)) for each in cells), self.features),
            np.array([self.features[PATTERN + pattern_of(each)] for each in cells], np.intp),
        )

    def _bags(self, found: Survey) -> list[Bag]:
        def rows(bag: Sequence[Instance]) -> list[int]:
            return [self._places[instance] for instance in bag]

        bare = [self._bare[bag[0]] for bag in found.listed.values()]
        return [
            *(Bag(rows(bag), True, found.coverage) for bag in found.listed.values()),
            *(Bag(rows(bag), True, found.coverage) for bag in found.presumed.values()),
            *(Bag(rows(bag), False, found.coverage) for bag in found.unknown.values()),
            *(Bag(rows(bag), False) for bag in found.refuted.values()),
            *(Bag(rows(bag), False, found.coverage) for bag in _strays(found)),
            *(Bag([row], False, weight=_BARE_WEIGHT / len(bare)) for row in bare),
        ]

    def column(self, found: Survey, without: int) -> Column:
        bags = [bag for bag in self._bags(found) if self.folds[bag.rows[0]] != without]
        # Seen only beside a sentence that states the fact, a pattern would never have to imply it.
        bags += [
            bag._replace(rows=lone, weight=bag.weight * _LONE_WEIGHT)
            for bag in bags
            if (lone := [self._lone[row] for row in bag.rows if row in self._lone])
        ]
        filled, empty = ([bag for bag in bags if bag.listed == listed] for listed in (True, False))
        return Column(*(_cells(each or bags) for each in (filled, empty)))

    def calibration(self, found: Survey, logits: Floats) -> tuple[float, float]:
        """The slope and bias that turn a logit into a probability. A fact is as sure as its surest arc."""
        bags = []
        for bag in self._bags(found):
            bags.append(bag._replace(rows=[max(bag.rows, key=logits.__getitem__)]))
            weight = bag.weight * _LONE_WEIGHT / len(bag.rows)
            bags += [bag._replace(rows=[self._lone[row]], weight=weight) for row in bag.rows if row in self._lone]
        (slope,), bias = fit(csr_matrix(logits[:, None]), bags, _CALIBRATION_PENALTY)
        return slope, bias


def _strays(found: Survey) -> Iterable[list[Instance]]:
    """The unlisted pairs that have only misleading sentences."""
    bags: dict[Pair, list[Instance]] = defaultdict(list)
    for instance in found.misleading:
        bags[instance.pair].append(instance)
    taken = found.table, found.presumed, found.unknown
    return (bag for pair, bag in bags.items() if not any(pair in each for each in taken))


def _cells(bags: Sequence[Bag]) -> Cells:
    chances = np.array([bag.weight * bag.coverage / len(bag.rows) for bag in bags for _ in bag.rows])
    return Cells(np.array([row for bag in bags for row in bag.rows]), chances.cumsum())


def _deal(groups: Iterable[Iterable[Pair]]) -> dict[Pair, int]:
    """A fold for each pair, whichever way round, that spreads each group evenly."""
    folds: dict[Pair, int] = {}
    for group in groups:
        for pair in sorted({pair_of(*pair) for pair in group}, key=digest):
            folds.setdefault(pair, len(folds) % FOLDS)
    return folds


def _pattern_cells(instances: Iterable[Instance], features: Mapping[str, int]) -> list[Instance]:
    """One instance for each pair and recurring pattern."""
    cells = {(each.pair, pattern_of(each)): each for each in instances if PATTERN + pattern_of(each) in features}
    return sorted(cells.values(), key=lambda each: each.arc.rank)[:_MAX_PATTERN_CELLS]
