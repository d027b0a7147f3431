"""What the explorer's pages are made of, beside facts and entities."""

from typing import NamedTuple

import msgspec

from kbbuilder.records.results import Evidence


class Heading(msgspec.Struct, frozen=True):
    """A document without its text."""

    kb_id: str
    id: str
    title: str | None = None
    date: str | None = None
    url: str | None = None
    chars: int = 0
    revision: str = ""


class Remark(NamedTuple):
    """A sentence that joins two entities by no known relation. `words` are its subject, own phrase and object."""

    evidence: Evidence
    document: str
    words: tuple[str, str, str] | None
    types: tuple[str, str]


class Claim(NamedTuple):
    """A fact, believed or not, without its evidence."""

    kb_id: str
    head: str
    relation: str
    tail: str
    believed: bool
    conflict: bool
    support: int
