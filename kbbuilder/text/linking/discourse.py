"""The working state of one document: its sentences, the spots that mention something, and what they refer to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from kbbuilder.english.name_lexicon import GROUPS, realm
from kbbuilder.english.spelling import core_of
from kbbuilder.records import UNKNOWN, Entity, Mention, Sentence
from kbbuilder.records.scores import RelationScore

SUBJECTS = ("nsubj", "nsubjpass")
MAX_CLIMB = 12
"""How far a rule follows the tree or the text, so that an endless sentence costs no more than its length."""
SURELY_TYPED = 0.9
_SAYS_LITTLE = 0.01
"""The weight of a type that nothing has read."""
_ADJECTIVE = 0.5


@dataclass(eq=False, slots=True)
class Referent:
    """Something that the document talks about. It becomes an entity unless it is `vague` or has `members`."""

    name: str
    """The form that its key comes from."""
    type: str = UNKNOWN
    spots: list["Spot"] = field(default_factory=list)
    """Where it is named, in no particular order."""
    gender: str | None = None
    qualifier: str | None = None
    """What tells it from its namesakes: Texas, guitarist."""
    legal_form: str = ""
    """What tells it from a company of the same name in this document: "gmbh"."""
    given: Entity | None = None
    titled: bool = False
    """The document's title names it."""
    vague: bool = False
    members: tuple["Referent", ...] = ()
    """Those whom a "they" stands for."""
    stands_for: "Referent | None" = None
    """The place or party that an adjective comes from."""
    start: int = -1
    """Where it is first named."""

    @property
    def is_surely_typed(self) -> bool:
        return self.given is not None or self.chance(realm(self.type)) >= SURELY_TYPED

    def chance(self, sort: str) -> float:
        """That it is of this realm, on average over its names."""
        return sum(spot.chance(sort) for spot in self.spots) / max(1, len(self.spots))

    def take(self, spot: "Spot") -> None:
        spot.referent = self
        self.start = min(self.start, spot.mention.start) if self.spots else spot.mention.start
        self.spots.append(spot)
        self.gender = self.gender or spot.gender

    def absorb(self, other: "Referent") -> None:
        if self.type == UNKNOWN:
            self.type = other.type
        self.gender = self.gender or other.gender
        self.given = self.given or other.given
        self.qualifier = self.qualifier or other.qualifier
        for spot in other.spots:
            self.take(spot)
        other.spots = []

    def retype(self) -> None:
        """Pool the chances of its names, a longer one counting more: first for a person, a place or a thing."""
        if self.given or not self.spots:
            return
        types: dict[str, float] = defaultdict(float)
        for spot in self.spots:
            weight = len(spot.core)
            for kind, chance in spot.types.items():
                types[kind] += chance * weight
        self.type = max(types, key=lambda kind: (_chance(types, realm(kind)), types[kind]))


@dataclass(eq=False, slots=True)
class Spot:
    """A mention, with what its own sentence says of it."""

    mention: Mention
    line: "Line"
    types: Mapping[str, float]
    """The chance of each type."""
    certainty: float = 1.0
    """For a reference, that it stands for its referent."""
    is_label: bool = False
    """It only says who is speaking of someone else, so no fact of its sentence is about it."""
    gender: str | None = None
    place: str | None = None
    """Its own name, if it is part of an address: Paris in "Paris, Texas", Massachusetts in "Lowell, Mass."."""
    qualifier: str | None = None
    referent: Referent | None = None

    @property
    def form(self) -> str:
        return self.place or self.mention.text

    @property
    def core(self) -> tuple[str, ...]:
        return core_of(self.form)

    @property
    def word(self) -> str:
        """Its last, in lower case."""
        return self.line.word(self.mention.stop - 1)

    @property
    def is_capitalised(self) -> bool:
        return not self.line.sentence.words[self.mention.stop - 1].islower()

    @property
    def realm(self) -> str:
        return realm(max(self.types, key=self.types.__getitem__))

    def chance(self, sort: str) -> float:
        """That it is of this realm."""
        return _chance(self.types, sort)

    @property
    def before(self) -> str:
        """The word before it, in lower case."""
        return self.line.word(self.mention.first - 1)

    @property
    def dep(self) -> str:
        return self.line.sentence.deps[self.mention.root]


class Line:
    """A sentence, indexed for the rules."""

    def __init__(self, number: int, sentence: Sentence, types: Mapping[Mention, Mapping[str, float]]) -> None:
        self.number = number
        self.sentence = sentence
        self.spots = [Spot(mention, self, types.get(mention) or _own_type(mention)) for mention in sentence.mentions]
        self.lower = [word.lower() for word in sentence.words]
        self.children: dict[int, list[int]] = {}
        for child, head in enumerate(sentence.heads):
            if head != child:
                self.children.setdefault(head, []).append(child)
        self.scores: dict[int, list[RelationScore]] = defaultdict(list)
        """By the main token of either mention."""
        for score in sentence.scores:
            self.scores[score.head].append(score)
            self.scores[score.tail].append(score)
        self.depths = list(_bracket_depths(sentence.words))
        self.names = [spot for spot in self.spots if spot.mention.kind == "name"]
        self.covering = {
            token: spot
            for spot in self.spots
            if spot.mention.kind not in ("role", "concept", "class", "description")
            for token in range(spot.mention.first, spot.mention.stop)
        }

    def word(self, token: int) -> str:
        return self.lower[token] if 0 <= token < len(self.lower) else ""

    def dependents(self, token: int, *deps: str) -> list[int]:
        return [child for child in self.children.get(token, [])[: 2 * MAX_CLIMB] if self.sentence.deps[child] in deps]

    def ancestors(self, token: int) -> Iterator[int]:
        for _ in range(MAX_CLIMB):
            if (head := self.sentence.heads[token]) == token:
                return
            yield (token := head)


def _chance(types: Mapping[str, float], sort: str) -> float:
    return sum(chance for kind, chance in types.items() if realm(kind) == sort)


def _own_type(mention: Mention) -> dict[str, float]:
    return {mention.type: _SAYS_LITTLE if mention.type == UNKNOWN else _ADJECTIVE if mention.type in GROUPS else 1.0}


def _bracket_depths(words: tuple[str, ...]) -> Iterator[int]:
    depth = 0
    for word in words:
        depth += word in ("(", "[")
        yield depth
        depth -= depth > 0 and word in (")", "]")
