"""The working state of one document: its sentences, the spots that mention something, and what they refer to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from kbbuilder.english.spelling import core_of
from kbbuilder.records import UNKNOWN, Entity, Mention, Sentence

SUBJECTS = ("nsubj", "nsubjpass")
MAX_CLIMB = 12
"""How far a rule follows the tree or the text, so that an endless sentence costs no more than its length."""


@dataclass(eq=False, slots=True)
class Referent:
    """Something that the document talks about. It becomes an entity unless it is `vague`."""

    name: str
    """The form that its key comes from."""
    type: str = UNKNOWN
    spots: list["Spot"] = field(default_factory=list)
    """Where it is named, in no particular order."""
    firm: bool = False
    """Whether the type was read from a mention, and is not a default."""
    gender: str | None = None
    nouns: set[str] = field(default_factory=set)
    """What the document calls it: company, singer."""
    qualifier: str | None = None
    """What tells it from its namesakes: Texas, guitarist."""
    given: Entity | None = None
    titled: bool = False
    """The document's title names it."""
    vague: bool = False

    @property
    def start(self) -> int:
        return min((spot.mention.start for spot in self.spots), default=-1)

    def take(self, spot: "Spot") -> None:
        spot.referent = self
        self.spots.append(spot)
        self.nouns.update(spot.nouns)
        self.gender = self.gender or spot.gender

    def absorb(self, other: "Referent") -> None:
        if other.firm and not self.firm:
            self.type, self.firm = other.type, True
        elif self.type == UNKNOWN:
            self.type = other.type
        self.gender = self.gender or other.gender
        self.given = self.given or other.given
        self.qualifier = self.qualifier or other.qualifier
        for spot in other.spots:
            self.take(spot)
        other.spots = []


@dataclass(eq=False, slots=True)
class Spot:
    """A mention, with what its own sentence says of it."""

    mention: Mention
    line: "Line"
    clue: str | None = None
    """Its type, unless that is unknown or it is an adjective."""
    gender: str | None = None
    nouns: list[str] = field(default_factory=list)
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
    def before(self) -> str:
        """The word before it, in lower case."""
        return self.line.word(self.mention.first - 1)

    @property
    def dep(self) -> str:
        return self.line.sentence.deps[self.mention.root]


class Line:
    """A sentence, indexed for the rules."""

    def __init__(self, number: int, sentence: Sentence) -> None:
        self.number = number
        self.sentence = sentence
        self.spots = [Spot(mention, self) for mention in sentence.mentions]
        self.lower = [word.lower() for word in sentence.words]
        self.children: dict[int, list[int]] = {}
        for child, head in enumerate(sentence.heads):
            if head != child:
                self.children.setdefault(head, []).append(child)
        self.depths = list(_bracket_depths(sentence.words))
        self.roles = {spot.mention.root: spot for spot in self.spots if spot.mention.kind == "role"}
        self.covering = {
            token: spot
            for spot in self.spots
            if spot.mention.kind not in ("role", "concept", "class")
            for token in range(spot.mention.first, spot.mention.stop)
        }

    def drop_descriptions(self) -> None:
        """The starter scored those that it found. They become mentions only if `anaphora` resolves them."""
        self.spots = [spot for spot in self.spots if spot.mention.kind != "description"]
        kept = set(self.spots)
        self.covering = {token: spot for token, spot in self.covering.items() if spot in kept}

    @property
    def names(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.mention.kind == "name"]

    def word(self, token: int) -> str:
        return self.lower[token] if 0 <= token < len(self.lower) else ""

    def dependents(self, token: int, *deps: str) -> list[int]:
        return [child for child in self.children.get(token, [])[: 2 * MAX_CLIMB] if self.sentence.deps[child] in deps]

    def ancestors(self, token: int) -> Iterator[int]:
        for _ in range(MAX_CLIMB):
            if (head := self.sentence.heads[token]) == token:
                return
            yield (token := head)

    def anchor(self, token: int) -> int:
        """The token whose place in the clause this one shares, as its conjunct or its apposition."""
        for head in self.ancestors(token):
            if self.sentence.deps[token] not in ("conj", "appos"):
                break
            token = head
        return token

    def subject_of(self, verb: int) -> int | None:
        """The subject of a verb, or of the verb that it is joined to or depends on."""
        for token in (verb, *self.ancestors(verb)):
            if subjects := self.dependents(token, *SUBJECTS):
                return subjects[-1]
        return None


def commonest(values: list[str]) -> str | None:
    """The most frequent value; of equals, the first."""
    return Counter(values).most_common(1)[0][0] if values else None


def _bracket_depths(words: tuple[str, ...]) -> Iterator[int]:
    depth = 0
    for word in words:
        depth += word in ("(", "[")
        yield depth
        depth -= depth > 0 and word in (")", "]")
