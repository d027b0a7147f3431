"""What one run read of its inputs, and so what it can tell is no longer in them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.graph.documents import Reference
from kbbuilder.records import MAX_DOCUMENT_CHARS, Document, Refusal
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.sources import Listing, storable
from kbbuilder.usecases.building.source_index import places_of
from kbbuilder.usecases.building.spool import Spool


class Scan:
    def __init__(self, inputs: Iterable[Document | Refusal | Listing], spool: Spool) -> None:
        self.refused: list[Refusal] = []
        self.tables: set[str] = set()
        """The files of records that were read to their end. A feed's file holds only its own night, so is not one."""
        self.outputs: set[str] = set()
        """The files that kbbuilder wrote. They hold no documents, whatever they once gave."""
        self._spool = spool
        self._states: dict[str, object] = {}
        """Of each source that gave a document, as it was read."""
        for item in inputs:
            if isinstance(item, Document):
                item = _checked(item)
            if isinstance(item, Document):
                spool.add(item)
                if item.source not in self._states:
                    self._states[item.source] = _state(item.source)
            elif isinstance(item, Refusal):
                self.refused.append(item)
            elif item.is_output:
                self.outputs.add(item.source)
            elif Path(item.source).is_absolute():
                self.tables.add(item.source)
        self._fruitful = {place for source in self._states for place in places_of(source)}
        self._refused_ids = {each.kb_id for each in self.refused}
        self._unread = {each.source for each in self.refused if each.kb_id is None}
        self.knows_all_of = cache(self._knows_all_of)

    def gave_documents(self, place: str) -> bool:
        return place in self._fruitful

    def is_as_read(self, source: str) -> bool:
        """If not, another job may since have found in it a document that this one saw it lack."""
        return source in self.outputs or _state(source) == self._states.get(source)

    def _knows_all_of(self, source: str) -> bool:
        """Whether this is a file that was read whole or that no longer exists."""
        if not Path(source).is_absolute() or not self._unread.isdisjoint(places_of(source)):
            return False
        was_read = source in self.tables or source in self.outputs or source in self._fruitful
        return was_read or not Path(source).is_file()

    def lacks(self, stored: Reference) -> bool:
        """Whether a document is surely gone from its source. What could not be read may well hold it still."""
        if stored.source in self.outputs:
            return stored.kb_id not in self._spool
        if stored.kb_id in self._spool or stored.kb_id in self._refused_ids:
            return False
        return self.knows_all_of(stored.source) if Path(stored.source).is_absolute() else not self._unread


def _state(source: str) -> object:
    if not (Path(source).is_absolute() and Path(source).is_file()):
        return None
    stat = Path(source).stat()
    return stat.st_mtime_ns, stat.st_size, stat.st_ino


def _checked(document: Document) -> Document | Refusal:
    """A program's own documents have been through no reader."""
    texts = {name: getattr(document, name) for name in ("id", "source", "text", "title", "date", "url")}
    document = replace(document, **{name: storable(text) for name, text in texts.items() if text})
    if not re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", document.kb_id):
        return Refusal.of(document, "its kb_id was not made by kbbuilder.records.digest")
    if len(document.text) > MAX_DOCUMENT_CHARS:
        return Refusal.of(document, f"it is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters")
    return document
