"""Chooses the sentences that the teacher is asked about.

Readings with the same path and argument types are one wording, and mostly get the same answer. So questions go to as
many wordings as they can, starting with the commonest, those that share a word with the templates, and those in which
the starter reads a built-in relation of a like name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from kbbuilder.config import Relation, builtin_relations
from kbbuilder.extractors.entailment.student import Description
from kbbuilder.extractors.features import wording_of
from kbbuilder.extractors.kinship import akin
from kbbuilder.extractors.patterns.structure import MAX_STEPS
from kbbuilder.extractors.readings import Reading, gap_between, readings_of
from kbbuilder.extractors.starter_view import builtins_between
from kbbuilder.records import UNKNOWN, Arc, digest

MAX_POOL = 6000
PER_WORDING = 4
_PREFIX = 4
_CUED_STEPS = 3


@dataclass(eq=False)
class Candidate:
    """A reading without its sentence's structure, which is too big to keep for a whole corpus."""

    rank: str
    arc: Arc
    inverse: bool
    types: tuple[str, str]
    wording: tuple[str, str, str]
    steps: int
    gap: int
    words: tuple[str, ...]
    builtins: frozenset[str]
    """The built-in relations that the starter reads in it."""

    @property
    def reading(self) -> Reading:
        return next(each for each in readings_of([self.arc], lambda *_: True) if (self.arc, self.inverse) in each.arcs)

    @cached_property
    def description(self) -> Description:
        return Description.of(self.reading)


def candidates_of(arcs: Sequence[Arc], fits: Callable[[str, str], object], seed: int) -> list[Candidate]:
    """In a random order, and one for all the copies of a sentence."""
    found: dict[str, Candidate] = {}
    for reading in readings_of(sorted(arcs, key=lambda arc: (arc.document, arc.sentence.start, arc.kb_id)), fits):
        head, tail, lemmas = reading.head, reading.tail, reading.structure.lemmas
        arc, inverse = next(
            (each for each in reading.arcs if each[0].arguments(each[1]) == (head, tail)), reading.arcs[0]
        )
        tokens = [node for _, _, node in reading.route[:-1]] if reading.route else gap_between(head, tail)
        words = tuple(lemmas[token] for token in tokens if reading.structure.node[token] not in reading.structure.names)
        wording = wording_of(*reading.asked), *reading.kinds
        steps, gap = len(reading.route) or MAX_STEPS, len(gap_between(head, tail))
        builtins = frozenset(name for name, _ in builtins_between(*reading.mentions))
        candidate = Candidate(
            digest(seed, reading.key), arc, inverse, (head.type, tail.type), wording, steps, gap, words, builtins
        )
        found.setdefault(candidate.rank, candidate)
    return [found[rank] for rank in sorted(found)]


def pool_for(name: str, relation: Relation, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those worth asking about, in the order to ask without a student. Common wordings come up again."""
    groups: dict[tuple[str, str, str], list[Candidate]] = defaultdict(list)
    words: Counter[str] = Counter()
    for candidate in candidates:
        if relation.accepts(*candidate.types):
            groups[candidate.wording].append(candidate)
            words.update(candidate.words)
    plain = re.sub(r"\{\w+\}", " ", " ".join(relation.templates).lower())
    cues = {word[:_PREFIX] for word in re.findall(r"\w{3,}", plain)}
    kin = akin(name, relation, builtin_relations())

    def is_cued(each: Candidate) -> bool:
        shares_a_word = each.steps <= _CUED_STEPS and cues & {word[:_PREFIX] for word in each.words}
        return bool(shares_a_word or kin & each.builtins)

    ranked = []
    for group in groups.values():
        first = group[0]
        worth = len(group) / 2 ** (max(first.steps, 2) + first.types.count(UNKNOWN))
        familiarity = min((words[word] for word in first.words), default=0)
        plainest = sorted(group[: 3 * PER_WORDING], key=lambda each: each.gap)[:PER_WORDING]
        ranked += [(-worth / 3**place, -familiarity, each.rank, each) for place, each in enumerate(plainest)]
    ordered = [each for *_, each in sorted(ranked)]
    cued = filter(is_cued, ordered)
    turns = (each for step, hint in enumerate(cued) for each in (hint, *ordered[3 * step : 3 * step + 3]))
    return list(dict.fromkeys(chain(turns, ordered)))[:MAX_POOL]


def most_telling(
    unasked: Sequence[Candidate], scores: Sequence[float], asked: Iterable[Candidate], count: int
) -> list[Candidate]:
    """Those that the student thinks likely but is not sure of, one of a wording, and new wordings first."""
    times = Counter(candidate.wording for candidate in asked)

    def value(place: int) -> float:
        return scores[place] * (1.2 - scores[place]) / (1 + times[unasked[place].wording])

    best: dict[tuple[str, str, str], Candidate] = {}
    for place in sorted(range(len(unasked)), key=value, reverse=True):
        best.setdefault(unasked[place].wording, unasked[place])
    return list(best.values())[:count]
