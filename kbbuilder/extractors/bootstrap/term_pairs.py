"""Which pairs of terms are like the likeliest ones, by the starter's vectors.

The starter's scores say little of terms, but its vectors do tell a method from a task, and a use from a comparison.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from kbbuilder.extractors.bags import Floats
from kbbuilder.extractors.bootstrap.corpus import Occurrence
from kbbuilder.extractors.pair_vectors import PARTS, Vectors, pair_vectors, principal_axes, vectors_version
from kbbuilder.extractors.readings import gap_between
from kbbuilder.records import CONCEPT, UNKNOWN

_USED = PARTS["tail"].stop
_FOR_AXES = 3000
_AXES = 256
_LIKELIEST = 0.04
_PRONOUN, _CUT_SHORT, _MENTION_BETWEEN, _MAX_BETWEEN, _VAGUE = -9.0, -3.0, -1.8, 3, -0.6
_BY_STEPS = {0: -3.0, 1: -3.0, 3: 2.0, 4: 2.0}


class Leaning(msgspec.Struct, frozen=True, dict=True):
    """A linear function of a pair's vector. It says nothing once the starter has other weights."""

    version: str
    weights: tuple[float, ...]
    bias: float

    @classmethod
    def fit(cls, space: "Space", odds: Floats, spread: float) -> tuple[Self, Floats]:
        """Also gives its values for the space's own occurrences, whose standard deviation is `spread`."""
        weights = (spread * space.discriminant(odds)).round(5)
        values = space.project(weights)
        return cls(vectors_version(), tuple(weights.tolist()), round(-float(values.mean()), 3)), values - values.mean()

    @cached_property
    def _weights(self) -> Floats:
        return np.array(self.weights)

    def of(self, occurrence: Occurrence) -> float:
        if self.version != vectors_version():
            return 0.0
        return float(pair_vectors([occurrence.mentions])[0, :_USED] @ self._weights + self.bias)


class Space:
    """The vectors of some occurrences."""

    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        vectors: Vectors = pair_vectors([each.mentions for each in occurrences])
        vectors[:, _USED:] = 0
        with threadpool_limits(1):  # The order of a sum depends on the number of threads.
            self._axes = principal_axes(vectors[:: 1 + len(vectors) // _FOR_AXES], _AXES)[:_USED]
            self._vectors = vectors[:, :_USED].copy()
            self._reduced = self._vectors @ self._axes
        self._reduced -= self._reduced.mean(axis=0)

    def discriminant(self, odds: Floats) -> Floats:
        """The direction from all the occurrences to the likeliest, scaled so that they vary by 1 along it."""
        likeliest = np.argsort(-odds, kind="stable")[: int(_LIKELIEST * len(odds))]
        variances = self._reduced.var(axis=0, dtype=np.float64)
        direction = self._reduced[likeliest].mean(axis=0) / (variances + variances.mean() + 1e-9)
        with threadpool_limits(1):
            return np.asarray(self._axes @ direction / max((self._reduced @ direction).std(), 1e-9))

    def project(self, weights: Floats) -> Floats:
        with threadpool_limits(1):
            return np.asarray(self._vectors @ weights.astype(np.float32), np.float64)


def has_term(occurrence: Occurrence) -> bool:
    return CONCEPT in (occurrence.kinds[0][0], occurrence.kinds[1][0])


def term_prior(occurrence: Occurrence) -> float:
    """Nearly every noun is a term, so most pairs of them are idle. It was fitted on SciERC's training abstracts.

    "Application" in "application of X" is seldom the argument, nor is "it", nor a term with others in between.
    """
    sentence, head, tail = occurrence.mentions
    gap = gap_between(head, tail)
    between = min(sum(each.first in gap for each in sentence.mentions), _MAX_BETWEEN)
    pronouns = sum(each.kind == "pronoun" and each.type in (CONCEPT, UNKNOWN) for each in (head, tail))
    cut = sum(each.kind == "concept" and sentence.lemmas[each.stop : each.stop + 1] == ("of",) for each in (head, tail))
    arguments = _PRONOUN * pronouns + _CUT_SHORT * cut + _VAGUE * occurrence.vagueness
    return arguments + _MENTION_BETWEEN * between + _BY_STEPS.get(occurrence.steps, 0.0)
