"""What a sentence says of two entities, as one question however often it mentions them.

The question is put about the closest two mentions, which depend on the sentence alone and not on the arcs at hand.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.patterns.structure import MAX_STEPS, Step, Structure, structure_of
from kbbuilder.records import CONCEPT, MIN_SCORE, UNKNOWN, Arc, Mention, Vote, digest

MAX_GAP = 8
"""Mentions that no path links are read together only with at most this many tokens between them."""
_MAX_COREFERENTS = 6


@dataclass(eq=False)
class Reading:
    structure: Structure
    head: Mention
    tail: Mention
    route: tuple[Step, ...]
    """Empty if no path links the two."""
    arcs: list[tuple[Arc, bool]] = field(default_factory=list)
    """The arcs that ask it, each with whether it is read backwards."""

    @cached_property
    def key(self) -> str:
        """The same in every copy of the sentence."""
        return digest(self.structure.sentence.key, self.head.first, self.tail.first)

    @property
    def mentions(self) -> MentionPair:
        return MentionPair(self.structure.sentence, self.head, self.tail)

    @property
    def asked(self) -> tuple[Arc, bool]:
        """The arc between its own two mentions, whether or not that is among those that ask it."""
        inverse = self.tail.first < self.head.first
        first, second = (self.tail, self.head) if inverse else (self.head, self.tail)
        return replace(self.arcs[0][0], head=first, tail=second), inverse

    @property
    def kinds(self) -> tuple[str, str]:
        """The finest types of the head and the tail."""
        return self.structure.kinds[self.head][-1], self.structure.kinds[self.tail][-1]

    @property
    def vagueness(self) -> int:
        """A name says what it means, and so does a term of three words, but "part" hardly does, nor "it" at all."""
        return _vagueness(self.head) + _vagueness(self.tail)


def _vagueness(mention: Mention) -> int:
    if mention.kind == "concept":
        return max(3 - (mention.stop - mention.first), 0)
    return 4 if mention.kind == "pronoun" and mention.type in (CONCEPT, UNKNOWN) else 0


def readings_of(arcs: Iterable[Arc], fits: Callable[[str, str], object]) -> Iterator[Reading]:
    """The readings, in both directions, whose head and tail types `fits` accepts."""
    for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
        asked = [
            (arc, inverse)
            for arc in own
            for inverse, head, tail in ((False, arc.head, arc.tail), (True, arc.tail, arc.head))
            if fits(head.type, tail.type)
        ]
        if not asked:
            continue
        structure = structure_of(sentence)
        found: dict[tuple[Mention, Mention], Reading | None] = {}
        for arc, inverse in asked:
            heads, tails = (structure.coreferents.get(each, [each]) for each in arc.arguments(inverse))
            if (heads[0], tails[0]) not in found:
                found[heads[0], tails[0]] = None if heads is tails else _closest(structure, heads, tails)
            if reading := found[heads[0], tails[0]]:
                reading.arcs.append((arc, inverse))
        yield from filter(None, found.values())


class Poll:
    """Turns scores for readings into one vote for each arc, relation and direction that the types allow."""

    def __init__(self, relations: Mapping[str, Relation]) -> None:
        self._relations = relations
        self._allowed: dict[tuple[str, str], list[str]] = {}
        self._votes: dict[tuple[str, str, bool], Vote] = {}

    def allowed(self, head_type: str, tail_type: str) -> list[str]:
        types = head_type, tail_type
        if types not in self._allowed:
            self._allowed[types] = [name for name, each in self._relations.items() if each.accepts(*types)]
        return self._allowed[types]

    def cast(self, reading: Reading, relation: str, score: float, reason: str) -> None:
        """What is said of a named thing holds of all its mentions, but a term used twice may mean two things."""
        for arc, inverse in reading.arcs if score >= MIN_SCORE else ():
            head, tail = arc.arguments(inverse)
            if any(each.type == CONCEPT and each not in (reading.head, reading.tail) for each in (head, tail)):
                continue
            key = arc.kb_id, relation, inverse and not self._relations[relation].symmetric
            vote = Vote(*key, round(score, 4), reason)
            if relation in self.allowed(head.type, tail.type):
                self._votes[key] = max(vote, self._votes.get(key, vote), key=lambda each: (each.score, each.reason))

    @property
    def votes(self) -> list[Vote]:
        return list(self._votes.values())


def gap_between(one: Mention, other: Mention) -> range:
    return range(min(one.stop, other.stop), max(one.first, other.first))


def _closest(structure: Structure, heads: list[Mention], tails: list[Mention]) -> Reading | None:
    def distance(reading: Reading) -> tuple[int, int, int]:
        relatives = sum(structure.tags[each.root] in ("WP", "WDT", "WRB") for each in (reading.head, reading.tail))
        gap = len(gap_between(reading.head, reading.tail))
        return (len(reading.route), relatives, gap) if reading.route else (MAX_STEPS + 1, 0, gap)

    choices = [
        Reading(structure, head, tail, structure.route(head, tail) or ())
        for head in heads[:_MAX_COREFERENTS]
        for tail in tails[:_MAX_COREFERENTS]
    ]
    best = min(choices, key=distance)
    return best if best.route or distance(best)[-1] <= MAX_GAP else None
