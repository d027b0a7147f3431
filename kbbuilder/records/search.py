"""What `search` returns."""

import msgspec

from kbbuilder.records.display import Displayed
from kbbuilder.records.results import EntitySummary


class FoundSentence(msgspec.Struct, frozen=True):
    """`start` and `end` are its offsets in the document's text."""

    document: str
    sentence: str
    start: int
    end: int
    title: str | None = None
    date: str | None = None
    url: str | None = None
    page: int | None = None


class SearchResult(Displayed, msgspec.Struct, frozen=True):
    entities: tuple[EntitySummary, ...]
    sentences: tuple[FoundSentence, ...]
