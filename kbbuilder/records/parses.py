"""What language processing makes of a document. Plain data, so that nothing downstream needs spaCy."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Literal

import msgspec

from kbbuilder.records.ids import digest
from kbbuilder.records.scores import PairStatus, RelationScore

MentionKind = Literal["name", "pronoun", "description", "role", "date", "concept", "class"]

ENGLISH = "en"
DATE = "DATE"
ROLE = "ROLE"
CONCEPT = "CONCEPT"
KIND = "KIND"
"""The type of a class, subject or genre noun: "shipping firm", "economics", "jazz"."""
VALUES = (DATE, ROLE, KIND)
"""Types that describe things and are no things themselves, so sharing one is no connection."""
UNKNOWN = "MISC"
"""The type of a proper noun that the pipeline left untagged, and of a pronoun that could be anything."""


class Entity(msgspec.Struct, frozen=True, array_like=True):
    """An entity as one document knows it."""

    kb_id: str
    name: str
    type: str
    aliases: tuple[str, ...] = ()
    value: str | None = None
    """A date's ISO value."""
    external_id: str | None = None
    """Its id in the user's gazetteer or tags."""


class Mention(msgspec.Struct, frozen=True, array_like=True):
    """A reference to an entity. `start` and `end` are offsets in the document; the rest index its sentence's tokens."""

    start: int
    end: int
    first: int
    stop: int
    """One past the last token."""
    root: int
    text: str
    """As read: without citation marks, line breaks or ligatures, so not always the document's own characters."""
    type: str
    kind: MentionKind = "name"
    entity: str | None = None
    """The entity's `kb_id`, or None for a mention that could not be resolved."""
    member: int = 0
    """A word such as "they" is a mention of each that it stands for. This numbers them."""


class Sentence(msgspec.Struct, frozen=True, array_like=True, cache_hash=True):
    """A parsed sentence. The token tuples run in parallel and hold no white space or citation marks."""

    start: int
    end: int
    text: str
    """Exactly `document.text[start:end]`."""
    words: tuple[str, ...]
    starts: tuple[int, ...]
    """Each token's offset in the document."""
    lemmas: tuple[str, ...]
    """In lower case."""
    tags: tuple[str, ...]
    """Penn Treebank parts of speech."""
    deps: tuple[str, ...]
    heads: tuple[int, ...]
    """The index of each token's head. A root is its own head, and a sentence can have several."""
    mentions: tuple[Mention, ...] = ()
    """In reading order. Only a concept, a role or a `member` of several may overlap another mention."""
    lead_ins: tuple["Sentence", ...] = ()
    """The words that introduce the lists that it is in, such as "These claims are false:". They have no `text`
    and no mentions."""
    language: str = ENGLISH
    """That of the pipeline that parsed it."""
    scores: tuple[RelationScore, ...] = ()
    statuses: tuple[PairStatus, ...] = ()

    @property
    def key(self) -> str:
        """The same for every copy of a sentence, whatever its case, spacing, quotes and citation marks."""
        return _key(self.words)

    def children(self, token: int) -> list[int]:
        return [child for child, head in enumerate(self.heads) if head == token and child != token]

    def lineage(self, token: int) -> list[int]:
        """The token and its ancestors, up to the root."""
        chain = [token]
        while (head := self.heads[chain[-1]]) != chain[-1]:
            chain.append(head)
        return chain

    def path(self, source: int, target: int) -> tuple[list[int], list[int]]:
        """The dependency path as the tokens going up from `source`, then those going down to `target`.

        The first list ends with the common ancestor or, if there is none, with the root above `source`.
        """
        up, down = self.lineage(source), self.lineage(target)
        if up[-1] == down[-1]:
            down.pop()
            while down and len(up) > 1 and up[-2] == down[-1]:
                up.pop()
                down.pop()
        return up, down[::-1]


@lru_cache(maxsize=16)
def _key(words: tuple[str, ...]) -> str:
    return digest("".join(filter(str.isalnum, "".join(words))).casefold())


class Unread(msgspec.Struct, frozen=True, array_like=True):
    """A stretch of a document that was not parsed, because the pipeline does not read its language."""

    start: int
    end: int
    language: str

    def covers(self, text: str) -> bool:
        return self.end - self.start == len(text)


class Parse(msgspec.Struct, frozen=True, array_like=True):
    """A document's sentences and entities. Sentences with fewer than two mentions may be left out."""

    sentences: tuple[Sentence, ...]
    entities: tuple[Entity, ...]
    """Exactly those that the document's resolved mentions name, in sentences that are kept or not."""
    unread: tuple[Unread, ...] = ()
    unpaired: tuple[Mention, ...] = ()
    """The mentions outside `sentences`: each that is alone in its sentence, and the names in headings."""

    @property
    def mentions(self) -> list[Mention]:
        """All of them, in reading order."""
        paired = (mention for sentence in self.sentences for mention in sentence.mentions)
        return sorted([*paired, *self.unpaired], key=lambda mention: mention.start)

    def dates(self, moves: Mapping[str, str] = MappingProxyType({})) -> dict[str, str]:
        """The value of each date entity, under the id that people's decisions have moved it to."""
        return {moves.get(each.kb_id, each.kb_id): each.value for each in self.entities if each.value}
