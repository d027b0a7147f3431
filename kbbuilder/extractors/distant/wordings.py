"""Statistics of wordings against a table: which ones tell a relation, which mislead, and how complete the table is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from math import log

from kbbuilder.extractors.distant.instances import Instance, Pair
from kbbuilder.records import pair_of

Bags = Mapping[Pair, Sequence[Instance]]

_UNSEEN_PAIRS = 100
"""Added to a corpus's pairs, so that a wording stands out even in one that has little else."""
_CAUTIOUS_COVERAGE = 0.3


def pairs_by_wording(instances: Iterable[Instance]) -> Counter[str]:
    return Counter(wording for wording, _ in {(each.wording, pair_of(*each.pair)) for each in instances} if wording)


def contradicted(agree: Counter[str], differ: Counter[str], single_value: bool) -> set[str]:
    """The wordings that name another tail than the table's more often than chance allows, given the best wording.

    A statement of a single-valued relation hardly ever does, so one or two people who have moved give "born in" away.
    With several values to a head, a true wording does so too, and it takes more.
    """
    from scipy.stats import betabinom

    recurring = sorted(wording for wording, count in agree.items() if count > 1)
    if not recurring:
        return set()
    best = min(recurring, key=lambda wording: (differ[wording] + 1) / (agree[wording] + differ[wording] + 2))
    slips, hits, level = (0.2, 10, 0.1) if single_value else (1, 4, 0.05)
    shape = slips + differ[best], hits + agree[best]
    suspects = (wording for wording in recurring if differ[wording] and wording != best)
    return {each for each in suspects if betabinom.sf(differ[each] - 1, agree[each] + differ[each], *shape) < level}


def estimate_coverage(listed: Bags, unknown: Bags) -> tuple[float, set[str]]:
    """The share of listed pairs among those with the most telling wordings, which are taken to state the relation.

    Elkan and Noto's label frequency. If it were too low, every guess would be believed, so weak evidence has a floor.
    """
    inside, outside = (pairs_by_wording(each for bag in bags.values() for each in bag) for bags in (listed, unknown))
    rate = len(listed) / (len(listed) + len(unknown) + _UNSEEN_PAIRS)
    recurring = (wording for wording, count in inside.items() if count > 1)
    surprise = {wording: _surprise(inside[wording], outside[wording], rate) for wording in recurring}
    best = max(surprise.values(), default=0)
    telling = {wording for wording, value in surprise.items() if value > best / 3}
    # One that is listed only in the company of others, and unlisted without them, is riding along.
    carrying, failing = (_alone(bags, telling) for bags in (listed, unknown))
    telling = {wording for wording in telling if carrying[wording] or failing[wording] < 2}
    if not telling:
        return 1.0, set()
    hits, misses = (
        sum(any(each.wording in telling for each in bag) for bag in bags.values()) for bags in (listed, unknown)
    )
    explained = hits / len(listed)
    is_firm = (hits >= 5 and explained >= 0.6) or (explained >= 0.2 and _surprise(hits, misses, rate) >= 8)
    share = hits / (hits + misses)
    return (share, telling) if is_firm else (max(share, _CAUTIOUS_COVERAGE), set())


def _alone(bags: Bags, wordings: Set[str]) -> Counter[str]:
    """In how many bags each of the wordings is the only one of them."""
    found = ({each.wording for each in bag if each.wording in wordings} for bag in bags.values())
    return Counter(min(own) for own in found if len(own) == 1)


def _surprise(hits: int, misses: int, rate: float) -> float:
    """How much better their own share of hits explains these counts than `rate` does: a log likelihood ratio."""
    share = hits / (hits + misses)
    if share <= rate:
        return 0.0
    return hits * log(share / rate) + (misses * log((1 - share) / (1 - rate)) if misses else 0)
