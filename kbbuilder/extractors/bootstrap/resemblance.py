"""A weak opinion of the wordings that no pattern covers, from the pieces that they share with the given sentences.

Some relations are put in so many ways that ten examples have ten patterns. Their pieces do recur, so each piece is
weighed by how much commoner it is among the examples than in the corpus. Between terms, which its scores say little
of, the starter's vectors then show which other paths, arguments and sentences are like the best of these. The result
never reaches a fact's confidence, and finds no pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log, log1p, sqrt
from typing import Self

import msgspec
import numpy as np
from scipy.special import expit

from kbbuilder.extractors.bags import Floats
from kbbuilder.extractors.bootstrap.corpus import Occurrence
from kbbuilder.extractors.bootstrap.term_pairs import Leaning, Space, has_term, term_prior
from kbbuilder.extractors.cotraining import trimmed, weight_of
from kbbuilder.extractors.readings import gap_between
from kbbuilder.extractors.starter_view import starter_features

CEILING = 0.5
_MAX_READ = 24_000
_MIN_READ = 500
"""In fewer occurrences than this, the likeliest are too few to learn from."""
_STRENGTH = 20
"""The corpus's own frequencies count as this many examples."""
_RAREST = 0.015
_MAX_SHARE = 0.125
_SLOPE = 0.6
_BY_STEPS = {0: -3.0, 1: -1.5, 2: 0.0, 3: -0.4, 4: -1.4, 5: -3.0}
_MAX_BETWEEN = 12
_TAUGHT = 0.7
_UNSEEN = 4
_TERM_SLOPE = 0.3
_HOPELESS = -5.0
"""Lower log-odds are not worth reading the sentence again for."""


class Resemblance(msgspec.Struct, frozen=True):
    given: dict[str, float]
    each_piece: float
    """What a piece of a path costs, before its weight."""
    learnt: dict[str, float]
    bias: float
    leaning: Leaning | None = None

    @classmethod
    def fit(cls, given: Mapping[Occurrence, float], corpus: Sequence[Occurrence], expected: float) -> Self:
        """`given` weighs the sentences of the given pairs, and about `expected` of `corpus` state the relation."""
        from scipy.optimize import brentq

        totals = Counter(piece for each in corpus for piece in (*_path_pieces(each), *_other_pieces(each)))
        counts: dict[str, float] = defaultdict(float)
        for each, weight in given.items():
            for piece in (*_path_pieces(each), *_other_pieces(each)):
                counts[piece] += weight
        shares = {piece: max(totals[piece] / len(corpus), _RAREST) for piece in counts}
        first = trimmed({piece: log1p(count / (_STRENGTH * shares[piece])) for piece, count in counts.items()})
        each_piece = round(-log1p(sum(given.values()) / _STRENGTH), 3)
        unbiased = cls(first, each_piece, {}, 0.0)
        read = sorted(filter(has_term, corpus))[:_MAX_READ]
        if len(read) < _MIN_READ:
            odds = np.array([unbiased._odds(each) for each in corpus])
        else:
            unbiased, leanings = unbiased._taught_by_vectors(read)
            by_occurrence = dict(zip(read, leanings, strict=True))
            odds = np.array([unbiased._odds(each) + by_occurrence.get(each, 0.0) for each in corpus])
        wanted = min(max(expected, 1e-3), _MAX_SHARE * len(corpus))
        bias = brentq(lambda bias: expit(odds + bias).sum() - wanted, -99, 99)
        return msgspec.structs.replace(unbiased, bias=round(bias, 3))

    def _taught_by_vectors(self, read: Sequence[Occurrence]) -> tuple[Self, Floats]:
        """First each wording and argument learns how far its occurrences lean towards the likeliest ones. Then the
        likeliest are chosen again, for a leaning that each occurrence has for itself."""
        space, odds = Space(read), np.array([self._evidence(each) for each in read])
        found: dict[str, list[float]] = defaultdict(list)
        for each, value in zip(read, Leaning.fit(space, odds, _TAUGHT * odds.std())[1], strict=True):
            for piece in (*_slot_pieces(each)[:2], str(each.patterns[0])):
                found[piece].append(value)
        learnt = trimmed({piece: float(sum(own)) / (len(own) + _UNSEEN) for piece, own in found.items()})
        taught = msgspec.structs.replace(self, learnt=learnt)
        odds = np.array([taught._term_odds(each) for each in read])
        leaning, values = Leaning.fit(space, odds, _TAUGHT * odds.std())
        return msgspec.structs.replace(taught, leaning=leaning), values

    def judge(self, occurrence: Occurrence) -> tuple[float, str]:
        """Nothing resembles the given sentences by its arguments alone."""
        pieces = [*_path_pieces(occurrence), *map(str, occurrence.patterns[:1]), *_read(occurrence)]
        weights = {each: self.given.get(each, 0.0) + self.learnt.get(each, 0.0) for each in pieces}
        best = max(weights, key=weights.__getitem__, default="")
        if weights.get(best, 0.0) <= 0:
            return 0.0, ""
        odds = self._odds(occurrence)
        if self.leaning and has_term(occurrence) and odds > _HOPELESS:
            odds += self.leaning.of(occurrence)
        return CEILING * float(expit(odds)), f"like the known sentences in having {best}"

    def _odds(self, occurrence: Occurrence) -> float:
        """Without the leaning."""
        if self.leaning and has_term(occurrence):
            return self._term_odds(occurrence) + self.bias
        return _SLOPE * self._evidence(occurrence) + self.bias

    def _term_odds(self, occurrence: Occurrence) -> float:
        return _TERM_SLOPE * (self._evidence(occurrence) + term_prior(occurrence))

    def _evidence(self, occurrence: Occurrence) -> float:
        path, others = _path_pieces(occurrence), _other_pieces(occurrence)
        given = weight_of(path, self.given) + self.each_piece * len(path) + weight_of(others, self.given) / 2
        learnt = weight_of(path, self.learnt) / sqrt(max(occurrence.steps, 1))
        learnt += weight_of([*_slot_pieces(occurrence), *map(str, occurrence.patterns[:1])], self.learnt)
        return given + learnt + _prior(occurrence)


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


def _other_pieces(occurrence: Occurrence) -> list[str]:
    """What survives a wrong parse: the arguments, the words beside and between them, and what the starter read."""
    sentence, head, tail = occurrence.mentions
    found = _slot_pieces(occurrence)[:2] + _read(occurrence)
    for slot, mention in (("H", head), ("T", tail)):
        found += (f"{slot} after {word}" for word in sentence.lemmas[max(mention.first - 1, 0) : mention.first])
        found += (f"{slot} before {word}" for word in sentence.lemmas[mention.stop : mention.stop + 1])
        found += (
            f"{slot} is {sentence.deps[mention.root]}",
            f"{slot} of {sentence.lemmas[sentence.heads[mention.root]]}",
        )
    if len(gap := gap_between(head, tail)) <= _MAX_BETWEEN:
        order = "H..T" if head.first < tail.first else "T..H"
        found += dict.fromkeys(f"{order} has {sentence.lemmas[token]}" for token in gap)
    return found


def _read(occurrence: Occurrence) -> list[str]:
    return starter_features(*occurrence.mentions) if occurrence.builtins else []


def _prior(occurrence: Occurrence) -> float:
    """Whatever the relation, a short path between definite terms in an uncrowded sentence is likeliest to state it."""
    sentence, head, tail = occurrence.mentions
    is_joined = sentence.heads[head.root] == tail.root or sentence.heads[tail.root] == head.root
    return _BY_STEPS[occurrence.steps] - 0.6 * occurrence.vagueness - log(occurrence.crowd) - 2 * is_joined
