"""How far to trust a pattern, from its counts.

Snowball (Agichtein and Gravano, 2000) rates a pattern by how often it agrees with the known pairs, and BREDS (Batista
et al., 2015) also counts its unknown pairs against it. With a handful of seeds nearly all pairs are unknown, even
those of a perfect pattern, so here the share of known pairs is compared with the best pattern's.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log, prod

_GOOD, _VAGUE = 0.96, 0.25
"""The share of its matches that state the relation, for a pattern that means it and for one that merely can."""
_ONE_PAIR = 0.93
_BEST_PRIOR = 0.95
_COMMON = 0.3
"""The share of sentences at which a word is so common that it says half as much as a rare one."""
_SPREAD = 3.0
"""The shape of a gamma distribution over how well known the pairs of different patterns are."""
_SMOOTHING = 20


@dataclass(frozen=True)
class Tally:
    vouchers: tuple[float, ...]
    """For each known pair that it matches, the chance that it is there because of the relation."""
    matches: int
    """Distinct pairs."""
    against: float
    """Its pairs that contradict what is known, each by its weight."""
    elsewhere: float
    """The share of all sentences that hold even its rarest word. If it has a trigger, its own matches are left out."""
    loyalty: float
    """For a pattern with no trigger: of the sentences with its rarest word, the share that match it. Otherwise 1."""
    likeness: float
    """The confidence of the nearest accepted pattern, times their similarity."""

    @property
    def repeats(self) -> float:
        """The known pairs past the one that brought it to notice."""
        return sum(self.vouchers) - max(self.vouchers, default=0.0)


def yardstick(tallies: Iterable[Tally]) -> float:
    """The share of a good pattern's pairs that can be expected to be known."""
    return max((tally.repeats / (tally.matches + _SMOOTHING) for tally in tallies), default=0.0)


def pattern_confidence(tally: Tally, known_share: float) -> float:
    """The chance that a match states the relation.

    >>> based_in = Tally((1, 1), matches=9, against=0, elsewhere=0.01, loyalty=1, likeness=0)
    >>> bare_in = Tally((1, 1), matches=60, against=1, elsewhere=0.5, loyalty=0.1, likeness=0)
    >>> [round(pattern_confidence(each, yardstick([based_in, bare_in])), 1) for each in (based_in, bare_in)]
    [0.9, 0.1]
    """
    specificity = min(_BEST_PRIOR / (1 + (tally.elsewhere / _COMMON) ** 3), tally.loyalty)
    prior = max(specificity * noisy_or(_ONE_PAIR * each for each in tally.vouchers), tally.likeness)
    if not prior:
        return 0.0
    expected = known_share * (tally.matches - bool(tally.vouchers))
    shortfall = log((_SPREAD + expected * _VAGUE) / (_SPREAD + expected * _GOOD))
    evidence = tally.repeats * log(_GOOD / _VAGUE) + (_SPREAD + tally.repeats) * shortfall
    good = prior / (prior + (1 - prior) * exp(min(-evidence, 50)))
    agreeing = max(len(tally.vouchers), 1)
    return good * _GOOD * agreeing / (agreeing + tally.against)


def noisy_or(chances: Iterable[float]) -> float:
    """
    >>> noisy_or([0.5, 0.5])
    0.75
    """
    return 1 - prod(1 - chance for chance in sorted(chances))
