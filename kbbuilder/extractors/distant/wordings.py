"""Statistics of wordings against a table: which ones tell a relation, which mislead, and how complete the table is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from math import log, sqrt

from kbbuilder.extractors.distant.instances import Instance, Pair
from kbbuilder.records import pair_of

Bags = Mapping[Pair, Sequence[Instance]]

_UNSEEN_PAIRS = 100
"""Added to a corpus's pairs, so that a wording stands out even in one that has little else."""
_CAUTIOUS_COVERAGE = 0.3
_FIRM_PAIRS = 5
_SIGNIFICANT = 3.0
"""A log likelihood ratio that chance reaches about once in a hundred times."""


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

    Elkan and Noto's label frequency. Every score is in effect divided by it, so it errs upwards: it is a standard error
    above the share that was seen, and weak evidence has a floor.
    """
    inside, outside = (pairs_by_wording(each for bag in bags.values() for each in bag) for bags in (listed, unknown))
    rate = len(listed) / (len(listed) + len(unknown) + _UNSEEN_PAIRS)
    if not (telling := _telling(listed, unknown, inside, outside, rate)):
        return 1.0, set()
    hits, misses = (
        sum(any(each.wording in telling for each in bag) for bag in bags.values()) for bags in (listed, unknown)
    )
    explained = hits / len(listed)
    # Among thousands of wordings some look telling by luck, so each one chosen must pay for the choice.
    choices = sum(count > 1 for count in (inside + outside).values())
    is_real = _surprise(hits, misses, rate) >= _SIGNIFICANT + len(telling) * log(choices)
    is_firm = hits >= _FIRM_PAIRS and (explained >= 0.6 or (explained >= 0.2 and is_real))
    share = hits / (hits + misses)
    share += sqrt(share * (1 - share) / (hits + misses))
    return (share, telling) if is_firm else (max(share, _CAUTIOUS_COVERAGE), set())


def _telling(listed: Bags, unknown: Bags, inside: Counter[str], outside: Counter[str], rate: float) -> set[str]:
    """The wordings that stand out most among the listed pairs, less those that only lean towards the relation."""
    shares = {wording: count / (count + outside[wording]) for wording, count in inside.items() if count > 1}
    # A bare "for" serves many relations, so its many unlisted pairs do not show that the table is incomplete.
    worded = {each.wording for bag in listed.values() for each in bag if each.links}
    eligible = (wording for wording, share in shares.items() if wording in worded or share >= _CAUTIOUS_COVERAGE)
    surprise = {wording: _surprise(inside[wording], outside[wording], rate) for wording in eligible}
    best = max(surprise.values(), default=0)
    telling = {wording for wording, value in surprise.items() if value > best / 3}
    # One that is listed only in the company of others, and unlisted without them, is riding along.
    carrying, failing = (_alone(bags, telling) for bags in (listed, unknown))
    telling = {wording for wording in telling if carrying[wording] or failing[wording] < 2}
    hits, misses = (sum(counts[wording] for wording in telling) for counts in (inside, outside))

    def lags(wording: str) -> bool:
        """Wordings that always state the relation are listed equally often, so one that falls short does not."""
        others = hits - inside[wording], misses - outside[wording]
        if not others[0] or 2 * shares[wording] >= others[0] / sum(others):
            return False
        pooled = hits / (hits + misses)
        return _surprise(outside[wording], inside[wording], 1 - pooled) + _surprise(*others, pooled) >= _SIGNIFICANT

    return {wording for wording in telling if not lags(wording)}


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
