"""A weak opinion of the wordings that no pattern covers, from the pieces that they share with the given sentences.

Some relations are put in so many ways that ten examples have ten patterns. Their pieces do recur, so each piece is
weighed by how much commoner it is among the examples than in the corpus. Then paths and arguments teach each other.
The result never reaches a fact's confidence, and finds no pairs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log, log1p, sqrt
from typing import Self

import msgspec
import numpy as np
from scipy.special import expit

from kbbuilder.extractors.bootstrap.corpus import Occurrence
from kbbuilder.extractors.cotraining import lift, trimmed, weight_of

CEILING = 0.5
_STRENGTH = 20
"""The corpus's own frequencies count as this many examples."""
_RAREST = 0.015
_MAX_SHARE = 0.125
_SLOPE = 0.6
_BY_STEPS = {0: -3.0, 1: -1.5, 2: 0.0, 3: -0.4, 4: -1.4, 5: -3.0}


class Resemblance(msgspec.Struct, frozen=True):
    given: dict[str, float]
    each_piece: float
    """What a piece of a path costs, before its weight."""
    learnt: dict[str, float]
    bias: float

    @classmethod
    def fit(cls, given: Mapping[Occurrence, float], corpus: Sequence[Occurrence], expected: float) -> Self:
        """`given` weighs the sentences of the given pairs, and about `expected` of `corpus` state the relation."""
        paths, slots = [_path_pieces(each) for each in corpus], [_slot_pieces(each) for each in corpus]
        totals = Counter(piece for pieces in (*paths, *slots) for piece in pieces)
        counts: dict[str, float] = {}
        for each, weight in given.items():
            for piece in (*_path_pieces(each), *_slot_pieces(each)[:2]):
                counts[piece] = counts.get(piece, 0.0) + weight
        shares = {piece: max(totals[piece] / len(corpus), _RAREST) for piece in counts}
        first = trimmed({piece: log1p(count / (_STRENGTH * shares[piece])) for piece, count in counts.items()})
        each_piece = round(-log1p(sum(given.values()) / _STRENGTH), 3)
        priors = np.array([_prior(each) for each in corpus])

        by_path = [weight_of(own, first) + each_piece * len(own) for own in paths]
        learnt = lift(slots, (priors + by_path).tolist())
        by_slots = [2 * weight_of(own, learnt) + weight_of(own, first) / 2 for own in slots]
        learnt |= lift(paths, (priors + by_slots).tolist())
        unbiased = cls(first, each_piece, learnt, 0.0)
        odds = np.array([unbiased._odds(each) for each in corpus])
        wanted = min(max(expected, 1e-3), _MAX_SHARE * len(corpus))
        from scipy.optimize import brentq

        return cls(first, each_piece, learnt, round(brentq(lambda bias: expit(odds + bias).sum() - wanted, -99, 99), 3))

    def judge(self, occurrence: Occurrence) -> tuple[float, str]:
        """Nothing resembles the given sentences by its arguments alone."""
        weights = {each: self.given.get(each, 0.0) + self.learnt.get(each, 0.0) for each in _path_pieces(occurrence)}
        best = max(weights, key=weights.__getitem__, default="")
        if weights.get(best, 0.0) <= 0:
            return 0.0, ""
        return CEILING * float(expit(self._odds(occurrence))), f"like the known sentences in having {best}"

    def _odds(self, occurrence: Occurrence) -> float:
        path, slots = _path_pieces(occurrence), _slot_pieces(occurrence)
        given = weight_of(path, self.given) + self.each_piece * len(path) + weight_of(slots, self.given) / 2
        learnt = weight_of(path, self.learnt) / sqrt(max(occurrence.steps, 1)) + weight_of(slots, self.learnt)
        return _SLOPE * (given + learnt + _prior(occurrence)) + self.bias


def _path_pieces(occurrence: Occurrence) -> list[str]:
    if not occurrence.steps:
        return []
    parts = occurrence.patterns[0].parts
    pairs = (" ".join(parts[place : place + 2]) for place in range(len(parts) - 1))
    return list(dict.fromkeys([f"H {' … '.join(parts[1::2])} T", *pairs, *parts[1:-1]]))


def _slot_pieces(occurrence: Occurrence) -> list[str]:
    """The arguments' main words, then their endings."""
    head, tail = occurrence.nouns
    return [f"H={head}", f"T={tail}", f"H=…{head[-3:]}", f"T=…{tail[-3:]}"]


def _prior(occurrence: Occurrence) -> float:
    """Whatever the relation, a short path between definite terms in an uncrowded sentence is likeliest to state it."""
    return _BY_STEPS[occurrence.steps] - 0.6 * occurrence.vagueness - log(occurrence.crowd)
