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

_OPENING_CHARS = 160
_DEFINED = re.compile(r"(.{2,100}?)(?: ?\(| is | was | are | were |\n)")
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
        """The names that an opening gives to what its document is about: the title, and the words that it defines."""
        if not self.is_opening:
            return []
        defined = _DEFINED.match(self.document.text, self.start)
        names = self.document.title or "", *((defined[1], defined[1].partition(", ")[0]) if defined else ())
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
        return 0.5 if name in self._first_words else 0

    @cached_property
    def _first_words(self) -> bytes:
        return name_form(
            self.document.text[self.start : self.start + _OPENING_CHARS]
            .replace("(", " ")
            .split(" is ")[0]
            .split(" was ")[0]
        )

    def mentions(self, entity: Named, in_document: Collection[str]) -> bool:
        """`in_document` has the ids of entities that its document mentions, by whatever name."""
        is_most = 2 * (self.end - self.start) > len(self.document.text)
        return (is_most and entity.kb_id in in_document) or as_written(entity.name) in self.form

    def passage(self) -> Passage:
        where = self.document.title, self.document.date, self.document.url, self.document.page_at(self.start)
        return Passage(self.document.id, self.text, self.start, self.end, self.via, *where)


def candidates_in(document: Document, terms: set[bytes], count: int, places: Iterable[int]) -> list[Candidate]:
    """Its opening, the stretches at these offsets, and so many others: those with most of the terms that it seldom has."""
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
