"""Chooses the sentences that the teacher is asked about.

Readings with the same path and argument types are one wording, and mostly get the same answer. So questions go to as
many wordings as they can, starting with those that share a word with the templates and those that are commonest.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from kbbuilder.config import Relation
from kbbuilder.extractors.features import normalised_path, pair_features
from kbbuilder.extractors.patterns.structure import MAX_STEPS
from kbbuilder.extractors.readings import Reading, gap_between, readings_of
from kbbuilder.records import UNKNOWN, Arc, digest

MAX_WORDINGS = 4000
PER_WORDING = 4
_PREFIX = 4
_CUED_STEPS = 3
_PATH_WEIGHT = 3


def row_of(reading: Reading) -> list[str]:
    """The student's features. The teacher sees little but the path, so that counts extra and the names not at all."""
    found = pair_features(reading.structure, reading.head, reading.tail)
    found = [each for each in found if not each.startswith(("H word ", "T word "))]
    terms = (("H", reading.head), ("T", reading.tail))
    found += [f"{slot} words {min(each.stop - each.first, 3)}" for slot, each in terms if each.kind == "concept"]
    return found + [each for each in found if each.startswith(("path ", "via "))] * (_PATH_WEIGHT - 1)


@dataclass(eq=False)
class Candidate:
    """A reading without its sentence's structure, which is too big to keep for a whole corpus."""

    rank: str
    arc: Arc
    inverse: bool
    types: tuple[str, str]
    wording: tuple[str, str, str]
    steps: int
    words: tuple[str, ...]

    @property
    def reading(self) -> Reading:
        return next(each for each in readings_of([self.arc], lambda *_: True) if (self.arc, self.inverse) in each.arcs)

    @cached_property
    def row(self) -> list[str]:
        return row_of(self.reading)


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
        wording = normalised_path(arc, inverse) or " ".join([str(inverse), *words]), *reading.kinds
        steps = len(reading.route) or MAX_STEPS
        candidate = Candidate(digest(seed, reading.key), arc, inverse, (head.type, tail.type), wording, steps, words)
        found.setdefault(candidate.rank, candidate)
    return [found[rank] for rank in sorted(found)]


def pool_for(relation: Relation, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those worth asking about, in the order to ask before there is a student: each wording once, then each again."""
    groups: dict[tuple[str, str, str], list[Candidate]] = defaultdict(list)
    words: Counter[str] = Counter()
    for candidate in candidates:
        if relation.accepts(*candidate.types):
            groups[candidate.wording].append(candidate)
            words.update(candidate.words)
    plain = re.sub(r"\{\w+\}", " ", " ".join(relation.templates).lower())
    cues = {word[:_PREFIX] for word in re.findall(r"\w{3,}", plain)}

    def promise(group: list[Candidate]) -> tuple[float, int]:
        first = group[0]
        worth = len(group) / 2 ** (max(first.steps, 2) + first.types.count(UNKNOWN))
        return -worth, -min((words[word] for word in first.words), default=0)

    ordered = sorted(groups.values(), key=promise)
    cued = [
        group for group in ordered if group[0].steps <= _CUED_STEPS and cues & {w[:_PREFIX] for w in group[0].words}
    ]
    turns = (group for step, hint in enumerate(cued) for group in (hint, *ordered[3 * step : 3 * step + 3]))
    chosen = list({group[0]: group[:PER_WORDING] for group in chain(turns, ordered)}.values())[:MAX_WORDINGS]
    return [candidate for layer in zip_longest(*chosen) for candidate in layer if candidate]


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
