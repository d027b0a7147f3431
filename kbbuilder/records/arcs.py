"""Arcs: pairs of mentions in a sentence. They derive from a parse and hold nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

import msgspec

from kbbuilder.records.ids import digest
from kbbuilder.records.parses import DATE, KIND, VALUES, Mention, Parse, Sentence
from kbbuilder.records.steps import Step

MAX_CLIQUE = 32
"""Up to this many mentions in a sentence, every pair is an arc."""
ENDS = 3
FOLLOWERS = 4
"""Past that, a mention is paired with its own next `FOLLOWERS`, and with the sentence's first and last `ENDS`: what is
said of a list stands before it or after it."""
MAX_EXCERPT = 700
MAX_PATH_STEPS = 8
INCIDENT_SAMPLE = 8
"""A neighbourhood holds this many of the arcs that leave each entity, and as many of those that reach it."""
PARALLEL_SAMPLE = 16

Places = tuple[int, int, int, int]


class Arc(msgspec.Struct, frozen=True, dict=True):
    """Two mentions in reading order. Its `kb_id` starts with its document's."""

    kb_id: str
    document: str
    """The document's `kb_id`."""
    sentence: Sentence
    head: Mention
    tail: Mention

    def arguments(self, inverse: bool) -> tuple[Mention, Mention]:
        """The head and tail of a relation that reads forwards or, on the mirror arc, backwards."""
        return (self.tail, self.head) if inverse else (self.head, self.tail)

    @property
    def rank(self) -> str:
        """Its place in any sample: a hash, so neither its document nor when it arrived matters."""
        return self.kb_id[-12:]

    @property
    def pair(self) -> tuple[str, str]:
        """The ids of its two entities, in reading order. An unresolved mention's is empty."""
        return self.head.entity or "", self.tail.entity or ""

    @cached_property
    def path(self) -> str:
        """The dependency path from head to tail, as in "nsubj< buy >dobj". Empty when too long to mean anything."""
        deps, lemmas = self.sentence.deps, self.sentence.lemmas
        up, down = self.sentence.path(self.head.root, self.tail.root)
        if len(up) + len(down) - 1 > MAX_PATH_STEPS:
            return ""
        steps = [step for token in up for step in (lemmas[token], f"{deps[token]}<")][:-1]
        steps += [step for token in down for step in (f">{deps[token]}", lemmas[token])]
        return " ".join(steps[1:-1])[:MAX_EXCERPT]

    @property
    def excerpt(self) -> str:
        """The sentence or, of a very long one, the text around both mentions with "…" for the rest."""
        return self.quoted()[0]

    def quoted(self) -> tuple[str, Places]:
        """The excerpt, and where the mentions start and end in it."""
        text, origin = self.sentence.text, self.sentence.start
        places = self.head.start - origin, self.head.end - origin, self.tail.start - origin, self.tail.end - origin
        if len(text) <= MAX_EXCERPT:
            return text, places
        reach = MAX_EXCERPT // 4
        head, tail = (places[0] + places[1]) // 2, (places[2] + places[3]) // 2
        start, end = max(0, head - reach), tail + reach
        opening, cut = "… " if start else "", 0
        if end - start <= MAX_EXCERPT:
            kept = text[start:end]
        else:
            kept, cut = f"{text[start : head + reach]} … {text[tail - reach : end]}", tail - head - 2 * reach - 3
        shift = len(opening) - start
        first = max(places[0], start) + shift, min(places[1], head + reach) + shift
        second = max(places[2], tail - reach) + shift - cut, min(places[3], end) + shift - cut
        return opening + kept + (" …" if end < len(text) else ""), (*first, *second)

    @property
    def link(self) -> "Link":
        sentence, places = self.quoted()
        return Link(self.kb_id, *self.pair, sentence, self.path, places, (self.head.type, self.tail.type))


class Link(msgspec.Struct, frozen=True):
    """An arc as its neighbours see it: what the graph stores of it, without the parse."""

    kb_id: str
    head: str
    tail: str
    sentence: str
    path: str
    places: Places
    """Where the two mentions start and end in `sentence`."""
    types: tuple[str, str]


class Neighbourhood(msgspec.Struct, frozen=True):
    """Capped samples of the arcs around some arcs, each in an order that ingestion order does not affect."""

    incident: Mapping[str, Sequence[Link]] = {}
    """By entity id: the arcs that touch it."""
    parallel: Mapping[tuple[str, str], Sequence[Link]] = {}
    """By `pair_of` two entity ids: the arcs between them, in either direction."""
    steps: Mapping[str, Sequence[Step]] = {}
    """By entity id: what the starter read of it. Only the starter GNN is given these, and the `dates`."""
    dates: Mapping[str, str] = {}
    """The values of the arcs' date entities."""


def pair_of(one: str, other: str) -> tuple[str, str]:
    return (one, other) if one <= other else (other, one)


def arcs_of(document: str, parse: Parse, *, unresolved: bool = False) -> Iterator[Arc]:
    """The arcs of the document with this `kb_id`. With `unresolved`, also those of mentions that have no entity."""
    for sentence in parse.sentences:
        for head, tail in mention_pairs(sentence, unresolved=unresolved):
            yield arc_between(document, sentence, head, tail)


def mention_pairs(sentence: Sentence, *, unresolved: bool) -> Iterator[tuple[Mention, Mention]]:
    mentions = [mention for mention in sentence.mentions if unresolved or mention.entity]
    for first, second in index_pairs(len(mentions)):
        head, tail = mentions[first], mentions[second]
        same = head.entity is not None and head.entity == tail.entity
        if not same and head.end <= tail.start and _can_relate(head, tail):
            yield head, tail


def _can_relate(head: Mention, tail: Mention) -> bool:
    """Two dates cannot, and a class noun only says what a named thing is."""
    types = {head.type, tail.type}
    return types != {DATE} and not (KIND in types and types.issubset(VALUES))


def arc_between(document: str, sentence: Sentence, head: Mention, tail: Mention) -> Arc:
    members = f":{head.member}:{tail.member}" if head.member or tail.member else ""
    place = digest(f"{document}:{head.start}:{head.end}:{tail.start}:{tail.end}{members}", length=16)
    return Arc(document + place, document, sentence, head, tail)


def pairs_left_out(parse: Parse) -> int:
    """How many pairs of mentions get no arc because their sentence has too many."""
    sizes = (sum(1 for mention in sentence.mentions if mention.entity) for sentence in parse.sentences)
    return sum(size * (size - 1) // 2 - sum(1 for _ in index_pairs(size)) for size in sizes if size > MAX_CLIQUE)


def index_pairs(size: int) -> Iterator[tuple[int, int]]:
    """Which of a sentence's mentions are paired."""
    if size <= MAX_CLIQUE:
        yield from combinations(range(size), 2)
        return
    for first in range(size):
        near = size if first < ENDS else min(size, first + 1 + FOLLOWERS)
        yield from ((first, second) for second in (*range(first + 1, near), *range(max(near, size - ENDS), size)))


def neighbourhood_of(arcs: Iterable[Arc]) -> Neighbourhood:
    """The samples that the graph would give if it held all these arcs and no other."""
    leaving: dict[str, list[Link]] = defaultdict(list)
    reaching: dict[str, list[Link]] = defaultdict(list)
    parallel: dict[tuple[str, str], list[Link]] = defaultdict(list)
    for arc in sorted((arc for arc in arcs if all(arc.pair)), key=lambda arc: arc.rank):
        link = arc.link
        leaving[link.head].append(link)
        reaching[link.tail].append(link)
        parallel[pair_of(*arc.pair)].append(link)
    entities = sorted({*leaving, *reaching})
    return Neighbourhood(
        {entity: leaving[entity][:INCIDENT_SAMPLE] + reaching[entity][:INCIDENT_SAMPLE] for entity in entities},
        {pair: links[:PARALLEL_SAMPLE] for pair, links in parallel.items()},
    )
