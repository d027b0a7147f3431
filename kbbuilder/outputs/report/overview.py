"""Chooses the facts that the explorer's graph opens with: few enough to read, and joined up where they can be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from kbbuilder.records import VALUES
from kbbuilder.records.results import Fact

MAX_NODES = 48
MAX_EDGES = 60
HUBS = 12
MAX_LINKS = 3
"""The edges of one hub to the others, past which they would hide the rest."""


def overview(facts: Iterable[Fact], main: Sequence[str], degrees: Mapping[str, int]) -> list[Fact]:
    """The facts between the hubs, then each hub's others in turn, then what there is still room for."""
    hubs = main[:HUBS]

    def dullness(fact: Fact) -> tuple[object, ...]:
        is_value = not {fact.head_type, fact.tail_type}.isdisjoint(VALUES)
        lesser = min(degrees[fact.head_id], degrees[fact.tail_id])
        return is_value, fact.inferred, -lesser, -fact.support, -fact.confidence, fact.kb_id

    ranked = sorted(facts, key=dullness)
    between: list[Fact] = []
    spokes: dict[str, list[Fact]] = defaultdict(list)
    links: Counter[str] = Counter()
    for fact in ranked:
        ends = [end for end in (fact.head_id, fact.tail_id) if end in hubs]
        if len(ends) == 1:
            spokes[ends[0]].append(fact)
        elif ends and max(links[end] for end in ends) < MAX_LINKS:
            between.append(fact)
            links.update(ends)
    in_turn = [fact for turn in zip_longest(*(spokes[hub] for hub in hubs)) for fact in turn if fact]
    chosen: dict[str, Fact] = {}
    nodes: set[str] = set()
    for fact in (*between, *in_turn, *ranked):
        if len(chosen) < MAX_EDGES and len(grown := nodes | {fact.head_id, fact.tail_id}) <= MAX_NODES:
            chosen[fact.kb_id], nodes = fact, grown
    return list(chosen.values())
