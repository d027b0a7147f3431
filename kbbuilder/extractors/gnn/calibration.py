"""Turns the network's and the word model's log-odds into probabilities, by Platt's scaling on held-out documents.

There is one line for a subgraph's own pairs, which alone have a word model; one for its other pairs; one for readings.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kbbuilder.extractors.gnn.subgraph import Subgraph
from kbbuilder.extractors.gnn.targets import POSITIVE_WEIGHT, Targets

Floats = NDArray[np.float64]
Line = tuple[float, ...]
"""The weights of the network and of the word model, and a constant."""

OWN, OTHER, READING = KINDS = range(3)
_UNLIKELY = -10.0
_BOUNDS = [(0.05, 1.5), (0, 1.5), (-4, 4)]


@dataclass(frozen=True)
class Odds:
    """For a subgraph's pairs, then its readings."""

    kinds: NDArray[np.intp]
    terms: Floats
    """(rows, relations, 3): what a `Line` weighs."""

    @classmethod
    def of(cls, graph: Subgraph, network: Floats, words: Floats) -> "Odds":
        terms = np.stack([network, np.zeros_like(network), np.ones_like(network)], axis=2)
        terms[: graph.own, :, 1] = words
        return cls(np.repeat(KINDS, [graph.own, len(graph.pairs) - graph.own, len(graph.pair_of_reading)]), terms)

    def calibrated(self, lines: Sequence[Line]) -> Floats:
        return np.asarray((self.terms * np.array(lines)[self.kinds, None]).sum(axis=2))


@dataclass(frozen=True)
class Trial:
    """The held-out cells that are not plainly and rightly negative."""

    kinds: NDArray[np.intp]
    columns: NDArray[np.intp]
    terms: Floats
    answers: NDArray[np.bool_]
    weights: Floats

    @classmethod
    def of(cls, results: Iterable[tuple[Odds, Targets]]) -> "Trial":
        parts = []
        for odds, targets in results:
            cells = ((targets.weights > 0) & ((odds.terms[:, :, 0] > _UNLIKELY) | targets.answers)).nonzero()
            weights = targets.weights[cells].astype(np.float64)
            parts.append((odds.kinds[cells[0]], cells[1], odds.terms[cells], targets.answers[cells], weights))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def lines(self) -> tuple[Line, ...]:
        return tuple(map(self._line, KINDS))

    def scores(self, lines: Sequence[Line]) -> Floats:
        return np.asarray(expit((self.terms * np.array(lines)[self.kinds]).sum(axis=1)))

    def _line(self, kind: int) -> Line:
        """Few cells move it little from what is expected."""
        from scipy.optimize import minimize

        terms, answers, weights = (each[self.kinds == kind] for each in (self.terms, self.answers, self.weights))
        share = 0.5 if kind == OWN else 1.0
        expected = np.array([share, 1 - share, -share * math.log(POSITIVE_WEIGHT)])

        def loss(line: Floats) -> float:
            odds = terms @ line
            return float(weights @ (np.logaddexp(0, odds) - answers * odds) + [4, 4, 1] @ (line - expected) ** 2)

        return tuple(minimize(loss, expected, bounds=_BOUNDS).x.round(4).tolist())
