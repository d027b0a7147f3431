"""The sentences that bootstrapping counts: each once, however often it was copied."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kbbuilder.extractors.bootstrap.wording import Pattern, marks_of, patterns_of
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.patterns.structure import structure_of
from kbbuilder.extractors.readings import Reading, readings_of
from kbbuilder.extractors.starter_view import Builtin, builtins_between
from kbbuilder.records import Arc

Pair = tuple[str, str]
Kinds = tuple[str, ...]
"""A mention's type, then the finer one if it has any."""


@dataclass(frozen=True, order=True, slots=True)
class Occurrence:
    """Two entities in one sentence, read in one direction."""

    sentence: str
    """Its `key`."""
    pair: Pair
    patterns: tuple[Pattern, ...]
    kinds: tuple[Kinds, Kinds]
    nouns: tuple[str, str]
    """The main word of each argument."""
    steps: int
    """The length of the path, or 0 if there is none."""
    vagueness: int
    crowd: int
    """How many mentions the sentence has."""
    mentions: MentionPair = field(compare=False)
    builtins: Mapping[Builtin, float] = field(compare=False)

    @classmethod
    def of(cls, reading: Reading) -> "Occurrence":
        """A mention that names no entity is one of its own, which no other sentence can mention."""
        structure, head, tail = reading.structure, reading.head, reading.tail
        key = structure.sentence.key
        return cls(
            sentence=key,
            pair=(head.entity or f"{key}:{head.first}", tail.entity or f"{key}:{tail.first}"),
            patterns=tuple(patterns_of(reading)),
            kinds=(structure.kinds[head], structure.kinds[tail]),
            nouns=(structure.lemmas[head.root], structure.lemmas[tail.root]),
            steps=len(reading.route),
            vagueness=reading.vagueness,
            crowd=len(structure.sentence.mentions),
            mentions=reading.mentions,
            builtins=builtins_between(*reading.mentions),
        )


class Corpus:
    def __init__(self, arcs: Sequence[Arc], fits: Callable[[str, str], bool]) -> None:
        self.marks: Counter[str] = Counter()
        """In how many sentences each word and edge label occurs."""
        self.size = 0
        found = [each for own in self._distinct(arcs) for each in map(Occurrence.of, readings_of(own, fits))]
        self.occurrences = sorted(each for each in found if each.patterns)

    def _distinct(self, arcs: Iterable[Arc]) -> Iterator[list[Arc]]:
        """The arcs of the first copy of each sentence."""
        copies: dict[tuple[str, int], list[Arc]] = {}
        for arc in arcs:
            copies.setdefault((arc.document, arc.sentence.start), []).append(arc)
        seen = set()
        for _, own in sorted(copies.items()):
            if (key := own[0].sentence.key) not in seen:
                seen.add(key)
                self.size += 1
                self.marks.update(marks_of(structure_of(own[0].sentence)))
                yield own
