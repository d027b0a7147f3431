"""What bootstrapping has learnt of one relation, and how sure that makes it of an occurrence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import msgspec

from kbbuilder.extractors.bootstrap.corpus import Kinds, Occurrence, Pair
from kbbuilder.extractors.bootstrap.meaning import Meaning
from kbbuilder.extractors.bootstrap.resemblance import Resemblance
from kbbuilder.extractors.bootstrap.wording import Pattern, similarity, stem
from kbbuilder.records import CONCEPT, DATE, UNKNOWN, VALUES

MODEL_FILE = "patterns.json"
_AS_BUILTIN = 0.85
_UNTYPED = 0.88
_UNSEEN_TYPE = 0.4
_AGAINST_THE_PARSE = 0.8
_PAIRS_TO_TRUST_A_KIND = 10


class Slot(msgspec.Struct, frozen=True):
    """What an argument should be, going by its declared types and by the pairs that the user gave."""

    types: tuple[str, ...]
    kind: str | None
    """The finer type, such as SCHOOL, that most of those pairs have."""
    other_kinds: float

    @classmethod
    def of(cls, declared: Sequence[str], given: Sequence[Kinds]) -> "Slot":
        types = tuple(declared or sorted({kinds[0] for kinds in given}))
        for kind, count in Counter(kinds[1] for kinds in given if len(kinds) > 1).most_common(1):
            if 2 * count > len(given):
                return cls(types, kind, round(1 - count / (len(given) + _PAIRS_TO_TRUST_A_KIND), 4))
        return cls(types, None, 1.0)

    def fit(self, kinds: Kinds) -> float:
        if self.kind in kinds:
            return 1.0
        if kinds[0] in self.types:
            return self.other_kinds
        if {*VALUES, CONCEPT}.issuperset(self.types) or kinds[0] in (*VALUES, CONCEPT):
            return 0.0 if kinds[0] == DATE or self.types == (DATE,) else _UNSEEN_TYPE
        return self.other_kinds * (_UNTYPED if UNKNOWN in (kinds[0], *self.types) else _UNSEEN_TYPE)


class Signature(msgspec.Struct, frozen=True):
    head: Slot
    tail: Slot

    def fit(self, occurrence: Occurrence) -> float:
        return self.head.fit(occurrence.kinds[0]) * self.tail.fit(occurrence.kinds[1])


class Anchors:
    """The patterns that known pairs vouch for. Others are believed as far as they resemble one of these."""

    def __init__(self, confidences: Mapping[Pattern, float]) -> None:
        self._by_stem: dict[str, list[tuple[Pattern, float]]] = defaultdict(list)
        for pattern, confidence in confidences.items():
            for trigger in pattern.triggers if pattern.form == "path" else ():
                self._by_stem[stem(trigger)].append((pattern, confidence))

    def nearest(self, pattern: Pattern) -> tuple[float, Pattern]:
        near = (each for trigger in pattern.triggers for each in self._by_stem.get(stem(trigger), ()))
        found = ((confidence * similarity(anchor, pattern), anchor) for anchor, confidence in near if anchor != pattern)
        return max(found, default=(0.0, pattern))


class Rated(msgspec.Struct, frozen=True):
    pattern: Pattern
    confidence: float
    pairs: int
    """How many known pairs it was seen with when it was rated."""
    anchor: bool


class RelationModel(msgspec.Struct, frozen=True, dict=True):
    signature: Signature
    patterns: tuple[Rated, ...]
    """Also those that were found wanting, so that resembling a good pattern does not save them."""
    denied: tuple[Pair, ...]
    resemblance: Resemblance | None = None
    meaning: Meaning | None = None
    struck: tuple[Pattern, ...] = ()
    """The plain pattern of each negative example. A sentence whose own is among them gets no vote."""

    @cached_property
    def _rated(self) -> dict[Pattern, Rated]:
        return {each.pattern: each for each in self.patterns}

    @cached_property
    def _anchors(self) -> Anchors:
        return Anchors({each.pattern: each.confidence for each in self.patterns if each.anchor})

    def judge(self, occurrence: Occurrence) -> tuple[float, str]:
        """The confidence that the sentence states the relation, and why."""
        if occurrence.pair in self.denied or any(each in self.struck for each in occurrence.patterns[:1]):
            return 0.0, ""
        confidence, reason = max(self._matches(occurrence), default=(0.0, ""))
        return confidence * self.signature.fit(occurrence), reason

    def _matches(self, occurrence: Occurrence) -> Iterable[tuple[float, str]]:
        if self.meaning and (chance := self.meaning.chance_of(occurrence)):
            yield _AS_BUILTIN * chance, f"the starter reads it as {self.meaning.same}"
        is_anothers = self.meaning and self.meaning.other_in(occurrence)
        if self.resemblance and not is_anothers:
            yield self.resemblance.judge(occurrence)
        for pattern in occurrence.patterns:
            rated = self._rated.get(pattern)
            if is_anothers and not (rated and pattern.triggers):
                continue
            if rated:
                reason = f"{pattern}, seen with {rated.pairs} known" if rated.pairs else str(pattern)
                yield rated.confidence * trust_in(pattern, occurrence), reason
            elif pattern == occurrence.patterns[0]:
                confidence, anchor = self._anchors.nearest(pattern)
                yield confidence, f"{pattern}, like {anchor}"


def trust_in(pattern: Pattern, occurrence: Occurrence) -> float:
    """The right words between two mentions count for less when the parse links them through other words."""
    path = occurrence.patterns[0]
    return 1.0 if pattern.form == "path" or path.form == "words" or not pattern.triggers else _AGAINST_THE_PARSE
