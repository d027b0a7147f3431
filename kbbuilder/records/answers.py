"""What `ask` returns."""

import msgspec

from kbbuilder.records.display import Displayed
from kbbuilder.records.results import Fact


class Passage(Displayed, msgspec.Struct, frozen=True):
    """`text` is the document's text from `start` to `end`."""

    document: str
    text: str
    start: int
    end: int
    via: tuple[str, ...] = ()
    """The names of the entities that lead here, from the question onwards. Empty if only its words do."""
    title: str | None = None
    date: str | None = None
    url: str | None = None
    page: int | None = None
    document_id: str = ""
    """Its document's `kb_id`."""


class Answer(Displayed, msgspec.Struct, frozen=True):
    """Both are best first, and empty if nothing fits."""

    facts: tuple[Fact, ...]
    """In an answer of two steps, the first fact is followed by the one that leads to it."""
    passages: tuple[Passage, ...]
