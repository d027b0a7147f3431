"""One view of the readings teaches another, as in co-training (Blum and Mitchell, 1998).

The paths that are likeliest to state a relation show which words fill its slots, and the other way round.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log

_LIKELIEST = 0.03
_SMOOTHING = 4
_MIN_WEIGHT = 0.05


def lift(pieces: Sequence[Sequence[str]], scores: Sequence[float]) -> dict[str, float]:
    """The log of how much commoner each piece is among the readings that score best than among them all.

    >>> lift([["H=method"]] * 30 + [["H=task"]] * 170, range(200, 0, -1))
    {'H=method': 0.713, 'H=task': -0.822}
    """
    best = sorted(range(len(scores)), key=lambda place: -scores[place])[: int(_LIKELIEST * len(scores))]
    hits = Counter(piece for place in best for piece in pieces[place])
    totals = Counter(piece for own in pieces for piece in own)
    share = len(best) / max(len(scores), 1)
    return trimmed({each: log((hits[each] + _SMOOTHING) / (share * totals[each] + _SMOOTHING)) for each in totals})


def trimmed(weights: Mapping[str, float]) -> dict[str, float]:
    return {piece: round(weights[piece], 3) for piece in sorted(weights) if abs(weights[piece]) >= _MIN_WEIGHT}


def weight_of(pieces: Iterable[str], weights: Mapping[str, float]) -> float:
    return sum(weights.get(piece, 0.0) for piece in pieces)
