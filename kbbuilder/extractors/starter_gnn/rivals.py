"""Steps that cannot all hold, or not all at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbbuilder.config import builtin_relations
from kbbuilder.english.steps import joins_documents
from kbbuilder.english.well_known import rank_of
from kbbuilder.records import pair_of
from kbbuilder.records.qualifiers import Tenure, before
from kbbuilder.records.scores import LIKELY
from kbbuilder.records.steps import Step

MAX_RIVALS = 8


def superseded(steps: Sequence[Step]) -> set[str]:
    """The steps that give a head one of several holders, such as owners, but not the one that is known to be last."""
    holders: dict[tuple[str, str], list[Step]] = defaultdict(list)
    for step in steps:
        relation = builtin_relations()[step.readings[0].relation] if step.chance >= LIKELY else None
        if relation and relation.single_value and not relation.permanent and not step.tenure.former:
            holders[step.head, step.readings[0].relation].append(step)
    return {
        step.arc
        for own in holders.values()
        for step in own
        if not all(each.tail == step.tail or _starts_before(each.tenure, step.tenure) for each in own)
    }


def _starts_before(one: Tenure, other: Tenure) -> bool:
    return bool(one.valid_from and other.valid_from and before(one.valid_from, other.valid_from))


def rivals_among(steps: Sequence[Step], own: int) -> Iterator[tuple[int, int]]:
    """More sentences give the relation the other way round, or give its head a tail that is not known to be related."""
    said: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, step in enumerate(steps):
        if joins_documents(step) and not step.tenure.former:
            said[step.head, step.readings[0].relation][step.tail].append(at)
    related = {pair_of(step.head, step.tail) for step in steps if step.chance >= LIKELY}

    def support(alike: Sequence[int]) -> int:
        return max(len({steps[at].sentence for at in alike}), *(steps[at].support for at in alike))

    for (head, relation), tails in said.items():
        attested = [alike for alike in tails.values() if support(alike) > 1][:MAX_RIVALS]
        for tail, alike in tails.items():
            reverse = said.get((tail, relation), {}).get(head)
            others = [each for each in attested if _are_apart(steps[alike[0]], steps[each[0]], related)]
            for rival in [*others, *filter(None, [reverse])]:
                if support(rival) > support(alike):
                    yield from ((at, rival[0]) for at in alike if at < own)


def _are_apart(one: Step, other: Step, related: set[tuple[str, str]]) -> bool:
    """A year holds its days, and a country or a region may hold any place."""
    if one.date and other.date:
        return before(one.date, other.date) or before(other.date, one.date)
    ranks = {rank_of(each.tail, each.types[1]) for each in (one, other)}
    may_nest = len(ranks) > 1 and not ranks.isdisjoint(("country", "region"))
    return one.tail != other.tail and not may_nest and pair_of(one.tail, other.tail) not in related
