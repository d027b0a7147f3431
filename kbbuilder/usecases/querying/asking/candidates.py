"""A passage that may be returned, and how near it is to an entity."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kbbuilder.graph.asking import Named
from kbbuilder.records import Document
from kbbuilder.records.answers import Passage
from kbbuilder.records.folding import search_form
from kbbuilder.usecases.querying.asking.stretches import searchable, stretches

_DEFINITION = re.compile(r"(.{2,200}?) (?:is|was|are|were) (?:an?|the|one) ")
_SUBJECT = re.compile(r"(.{2,100}?)(?: ?\(| is | was | are | were |\n)")
"""A text without a title opens as an encyclopedia's entry does, or with a heading."""


@dataclass
class Candidate:
    document: Document
    start: int
    end: int
    is_opening: bool
    form: bytes
    """As `searchable` has it, after its document's title if it is the opening."""
    terms: set[bytes]
    """Those of the question that it holds."""
    score: float = 0
    via: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @cached_property
    def subjects(self) -> list[bytes]:
        """The names that an opening gives to what its document is about: the title, and its first words."""
        if not self.is_opening:
            return []
        first = _SUBJECT.match(self.document.text, self.start)
        names = self.document.title or "", *((first[1], first[1].partition(", ")[0]) if first else ())
        return [form for name in names if (form := name_form(name)).strip()]

    def aboutness(self, entity: Named) -> float:
        """How surely it opens a document about the entity, from 0 to 1."""
        name = name_form(entity.name)
        if not self.is_opening or not (words := name.split()):
            return 0
        if name in self.subjects:
            qualifiers = {each.partition(" (")[2] for each in (entity.name, self.document.title or "")} - {""}
            return 0.6 if len(qualifiers) > 1 else 1
        for own in map(bytes.split, self.subjects):
            fewer, more = sorted((words, own), key=len)
            if len(fewer) > 1 and {*fewer} <= {*more} and len(more) <= len(fewer) + 3:
                return 0.8 if words[-1] == own[-1] or words[0] == own[0] else 0.5
        return 0.5 if name in self._defined or name_form(self.text[: 2 * len(name)]).startswith(name) else 0

    @cached_property
    def _defined(self) -> bytes:
        """All that comes before the verb of an opening definition: "Ann Roe (born 1950), known as Annie Lee, is a"."""
        found = _DEFINITION.match(self.document.text, self.start)
        return name_form(found[1].replace("(", " ")) if found else b""

    def mentions(self, entity: Named, in_document: Collection[str]) -> bool:
        """`in_document` has the ids of entities that its document mentions, by whatever name."""
        is_most = 2 * (self.end - self.start) > len(self.document.text)
        return (is_most and entity.kb_id in in_document) or as_written(entity.name) in self.form

    def passage(self) -> Passage:
        document = self.document
        where = document.title, document.date, document.url, document.page_at(self.start), document.kb_id
        return Passage(document.id, self.text, self.start, self.end, self.via, *where)


def candidates_in(document: Document, terms: set[bytes], count: int, places: Iterable[int]) -> list[Candidate]:
    """Its opening and so many other stretches: those at these offsets, and then those with its rarest terms."""
    own: list[Candidate] = []
    for start, end in stretches(document.text):
        form = searchable(f"{'' if own else document.title or ''} {document.text[start:end]}") + b" "
        own.append(Candidate(document, start, end, not own, form, {term for term in terms if term in form}))
    if len(own) > count + 1:
        holders, places = {term: sum(term in each.terms for each in own) for term in terms}, list(places)

        def worth(each: Candidate) -> tuple[bool, float]:
            return any(each.start <= at < each.end for at in places), sum(
                1 / holders[term] for term in sorted(each.terms)
            )

        own[1:] = sorted(own[1:], key=worth, reverse=True)[:count]
    return own


@lru_cache(maxsize=4096)
def name_form(name: str) -> bytes:
    """
    >>> name_form("The Café_Noir (film)")
    b' cafe noir '
    """
    bare = name.partition(" (")[0]
    return (
        searchable(bare if bare.isascii() else search_form(bare)).removeprefix(
            b" the" * bare.lower().startswith("the ")
        )
        + b" "
    )


@lru_cache(maxsize=4096)
def as_written(name: str) -> bytes:
    return searchable(name.partition(" (")[0]) + b" "
