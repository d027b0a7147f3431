"""The part of the multigraph that the GNN reads for a stretch of a document: its arcs, and the samples around them.

It is made of `Link`s, which hold no vote and no label, so none can reach the network by any route.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kbbuilder.records import VALUES, Arc, Link, Neighbourhood, pair_of

STRETCH = 600
"""A document is read in stretches of whole sentences with about this many arcs."""
FAN_OUT = 32
"""Of the steps from an entity, only the first so many are combined with all the others."""

Accepts = Callable[[str, str], bool]


@dataclass(frozen=True)
class Subgraph:
    """Readings and pairs come in mirror images, so number n ^ 1 is n backwards. Link n has readings 2n and 2n + 1."""

    arcs: Sequence[Arc]
    links: Sequence[Link]
    """Those of `arcs`, then the sampled ones."""
    entities: Sequence[str]
    types: Sequence[str]
    pairs: Sequence[tuple[int, int]]
    """Those that `arcs` join, then those that only a sampled link does, then those two steps apart."""
    own: int
    joined: int
    """How many pairs are of the first kind, and how many of the first two."""
    pair_of_reading: Sequence[int]
    paths: Sequence[tuple[int, int, int]]
    """The pairs from a to b, from b to c, and from a to c. One of the two steps is an own pair."""

    def ends(self, pair: int) -> tuple[str, str]:
        head, tail = self.pairs[pair]
        return self.entities[head], self.entities[tail]

    def asked(self) -> list[int]:
        """The pairs that the network answers for. Those that only others' arcs join are for those arcs' readers."""
        return [*range(self.own), *range(self.joined, len(self.pairs))]


def place_of(arc: Arc) -> tuple[int, str]:
    """Tells a document's sentences apart. Labelled ones are parsed alone, so all of those start at 0."""
    return arc.sentence.start, arc.sentence.text


def subgraphs(arcs: Iterable[Arc], around: Neighbourhood, accepts: Accepts) -> Iterator[Subgraph]:
    """`accepts` says whether a head and a tail of two types could be related."""
    resolved = (arc for arc in arcs if all(arc.pair) and arc.pair[0] != arc.pair[1])
    ordered = sorted(resolved, key=lambda arc: (arc.document, place_of(arc), arc.head.start, arc.tail.start))
    for _, document in groupby(ordered, key=lambda arc: arc.document):
        stretch: list[Arc] = []
        for arc in document:
            at_break = stretch and place_of(arc) != place_of(stretch[-1])
            if len(stretch) >= (STRETCH if at_break else 2 * STRETCH):
                yield _subgraph(stretch, around, accepts)
                stretch = []
            stretch.append(arc)
        yield _subgraph(stretch, around, accepts)


def _subgraph(arcs: Sequence[Arc], around: Neighbourhood, accepts: Accepts) -> Subgraph:
    links = _links(arcs, around)
    types: dict[str, str] = {}
    for link in links:
        types.setdefault(link.head, link.types[0])
        types.setdefault(link.tail, link.types[1])
    numbers = {entity: number for number, entity in enumerate(types)}
    kinds = list(types.values())
    pairs: dict[tuple[int, int], int] = {}

    def add(head: int, tail: int) -> int:
        if (head, tail) not in pairs:
            pairs[head, tail] = len(pairs)
            pairs[tail, head] = len(pairs)
        return pairs[head, tail]

    forwards = [add(numbers[link.head], numbers[link.tail]) for link in links]
    own, joined = (max(forwards[: len(arcs)]) | 1) + 1, len(pairs)
    leaving: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (head, tail), number in pairs.items():
        if kinds[head] not in VALUES:
            leaving[head].append((tail, number))
    paths = []
    for steps in leaving.values():
        for place, (one, to_one) in enumerate(steps[:FAN_OUT]):
            for other, to_other in steps[place + 1 :] if to_one < own else ():
                if (one, other) in pairs or accepts(kinds[one], kinds[other]) or accepts(kinds[other], kinds[one]):
                    across = add(one, other)
                    paths += [(to_one ^ 1, to_other, across), (to_other ^ 1, to_one, across ^ 1)]
    readings = [pair ^ backwards for pair in forwards for backwards in (0, 1)]
    return Subgraph(arcs, links, list(types), kinds, list(pairs), own, joined, readings, paths)


def _links(arcs: Sequence[Arc], around: Neighbourhood) -> list[Link]:
    own = [arc.link for arc in arcs]
    entities = {each.entity or "" for arc in arcs for each in (arc.head, arc.tail) if each.type not in VALUES}
    samples = [around.incident.get(entity, ()) for entity in entities]
    samples += [around.parallel.get(pair, ()) for pair in {pair_of(*arc.pair) for arc in arcs}]
    taken = {link.kb_id for link in own}
    others = {link.kb_id: link for sample in samples for link in sample if link.kb_id not in taken}
    return own + [others[kb_id] for kb_id in sorted(others) if others[kb_id].head != others[kb_id].tail]
