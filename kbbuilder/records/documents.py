"""Documents as they leave their sources, before any language processing."""

import datetime
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec

from kbbuilder.errors import InputError
from kbbuilder.records.ids import digest
from kbbuilder.records.plain_values import plain_text, plain_value

MAX_DOCUMENT_CHARS = 10_000_000

Metadata = Mapping[str, Any]
"""As it is stored, each value is text, a number, true or false, or a list of those."""


class Tag(msgspec.Struct, frozen=True, array_like=True):
    """A stretch of text that arrived tagged: one token ("B-ORG", "O") or a whole mention ("U-ORG").

    A bare "U-" marks a mention and leaves its type to the pipeline. `entity` is the source's own id for what is
    mentioned; mentions that share one are one entity in every document.
    """

    start: int
    end: int
    label: str
    entity: str | None = None


class Document(msgspec.Struct, frozen=True, dict=True):
    """A text and where it came from. All offsets count code points in `text`, which is stored as it stands."""

    kb_id: str
    id: str
    """What people call it: a record's own id, else its URL or path."""
    source: str
    """The absolute path of its file, or the name of its feed."""
    text: str
    title: str | None = None
    date: str | None = None
    """ISO 8601, as precise as the source: 2019, 2019-01 or 2019-01-04."""
    url: str | None = None
    pages: tuple[int, ...] = ()
    """The offset at which each page starts."""
    tags: tuple[Tag, ...] = ()
    """Mentions that are given. They displace those that the pipeline finds at the same place."""
    fully_tagged: bool = False
    """Whether `tags` hold every name, so that the pipeline looks for no others."""
    metadata: Metadata = {}
    """The user's own fields, such as a ticker or an author. They are no part of its `version`."""

    def __hash__(self) -> int:
        return hash((self.kb_id, self.version))

    @classmethod
    def of_text(cls, text: str, tags: tuple[Tag, ...] = (), *, fully_tagged: bool = False) -> "Document":
        """A document for a text that has no source, such as an example sentence."""
        kb_id = digest("text", text, msgspec.to_builtins(tags))
        return cls(kb_id, kb_id, "", text, tags=tags, fully_tagged=fully_tagged)

    @classmethod
    def of_record(
        cls,
        source: str,
        id: str | int,
        text: str | None,
        *,
        title: str | None = None,
        date: str | datetime.date | None = None,
        metadata: Metadata | None = None,
    ) -> "Document":
        """A document from a program's own store. Giving the same `source` and `id` again replaces it."""
        own_id, text, title, day = map(plain_text, (id, text, title, date))
        if own_id is None:
            raise InputError(f"a record of {source!r} has {id!r} for its id; give text or a number")
        if day and not isinstance(date, str):
            day = day.partition("T")[0]
        fields = dict(plain_value(metadata) or {})
        return cls(digest("record", source, own_id), own_id, source, text or "", title, day, metadata=fields)

    @cached_property
    def version(self) -> str:
        """Changes with anything that the parse or the evidence depends on."""
        tags = msgspec.to_builtins(self.tags)
        return digest(self.id, self.text, self.title, self.date, self.url, self.pages, tags, self.fully_tagged)

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.pages, offset) or None


class Refusal(msgspec.Struct, frozen=True):
    """An input that was not loaded, and why."""

    source: str
    reason: str
    record: str | None = None
    """Which record of the source, when the rest was read."""
    kb_id: str | None = None
    """The refused document's identity, where it is known."""

    @classmethod
    def of(cls, document: Document, reason: str) -> "Refusal":
        return cls(document.source, reason, None if document.id == document.source else document.id, document.kb_id)

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.source, self.record, self.reason)))
