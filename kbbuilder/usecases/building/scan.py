"""What one run read of its inputs, and so what it can tell is no longer in them."""

import logging
import os
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.graph.documents import Reference
from kbbuilder.graph.holders import Holder, Holders, Holding
from kbbuilder.records import MAX_DOCUMENT_CHARS, Document, Refusal
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.runtime.progress import plural
from kbbuilder.sources import Listing, metadata_from, source_of, storable
from kbbuilder.sources.routes import Routes, has_vanished, leads_to
from kbbuilder.usecases.building.source_index import Places, holder_of
from kbbuilder.usecases.building.spool import Spool

log = logging.getLogger(__name__)

Inputs = Iterable[Document | Refusal | Listing | Routes]


class Scan:
    def __init__(self, inputs: Inputs, spool: Spool, synced: Collection[str] = ()) -> None:
        """`synced` has the places that --sync was given."""
        self._synced = synced
        self.refused: list[Refusal] = []
        self.tables: set[str] = set()
        """The files of records that were read to their end. A feed's file holds only its own night, so is not one."""
        self.outputs: set[str] = set()
        """The files that kbbuilder wrote. They hold no documents, whatever they once gave."""
        self.spool = spool
        self._routes: dict[str, tuple[str, ...]] = {}
        self._states: dict[str, object] = {}
        """Of each source that gave a document, as it was read."""
        self._take(inputs)
        self._places = Places()
        self._fruitful = {
            place for source in self._states for holder in self._holders(source) for place in self._places.of(holder)
        }
        self._states |= {table: _state(table) for table in self.tables - self._states.keys()}
        self._refused = {(each.source, each.kb_id) for each in self.refused}
        self._refused_ids = {each.kb_id for each in self.refused}
        self._unread = {each.source for each in self.refused if each.kb_id is None}
        self.has_vanished = cache(lambda source: source not in self._states and has_vanished(source))
        self._knows_all_of = cache(self._is_known_in_full)
        self.emptied = cache(self._emptied)

    def _take(self, inputs: Inputs) -> None:
        corrected = 0
        for item in inputs:
            if isinstance(item, Document):
                item = _checked(item)
            if isinstance(item, Document):
                if self.spool.add(item):
                    corrected, example = corrected + 1, item
                if item.source not in self._states:
                    self._states[item.source] = _state(item.source)
            elif isinstance(item, Refusal):
                self.refused.append(item)
            elif isinstance(item, Routes):
                self._routes[item.source] = item.paths
            elif item.is_output:
                self.outputs.add(item.source)
            elif Path(item.source).is_absolute():
                self.tables.add(item.source)
        if corrected:
            message = "%s gave a different text again (%s, such as %s). The text that was read last is used."
            log.warning(message, example.source, plural(corrected, "time"), example.url or example.id)

    def _holders(self, source: str) -> list[Holder]:
        return [Holder(source, route) for route in self._routes.get(source, [source])]

    def refuse(self, document: Document) -> None:
        """Take back a version that has turned out to be unreadable. Its sources keep what they gave before."""
        given = self.spool.entry(document.kb_id).versions
        self._refused |= {(source, document.kb_id) for source in given if given[source] == document.version}
        self._refused_ids.add(document.kb_id)
        self.spool.discard(document.kb_id, document.version)

    def gave_documents(self, place: str) -> bool:
        return place in self._fruitful

    def holders_of(self, kb_id: str, given: Mapping[str, str], stored: Holding | None) -> Holders:
        """For a document that this run read in these versions: its holders now, and those that still may be."""
        holders = {holder: version for source, version in given.items() for holder in self._holders(source)}
        for holder, version in stored.holders.items() if stored else ():
            if holder in holders:
                continue
            if holder.source in given:
                if stored and not stored.lacks_routes and leads_to(holder.route, holder.source):
                    holders[holder] = given[holder.source]
            elif not (stored and self.has_dropped(holder, kb_id) and self._may_go(holder, given, stored)):
                holders[holder] = version
        return holders

    def has_dropped(self, holder: Holder, kb_id: str) -> bool:
        """Whether a holder that did not give this run a document surely has it no longer."""
        return (holder.source, kb_id) not in self._refused and self._knows_all_of(holder) and self.is_as_read(holder)

    def _may_go(self, holder: Holder, given: Mapping[str, str], stored: Holding) -> bool:
        """A text that no file gives any more is given up only to --sync, or to an edit of its file in a new folder."""
        if stored.holders[holder] in given.values() or holder.source in self.outputs:
            return True
        arrivals = given.keys() - {each.source for each in stored.holders}
        if self.has_vanished(holder.source) and Path(holder.source).name in {Path(each).name for each in arrivals}:
            return True
        return not self._places.of(holder).isdisjoint(self._synced) and self.emptied(holder) is None

    def is_as_read(self, holder: Holder) -> bool:
        """If not, another job may since have found in it a document that this one saw it lack."""
        source = holder.source
        return source in self.outputs or _state(source) == self._states.get(source) or _is_cut(holder)

    def _is_known_in_full(self, holder: Holder) -> bool:
        """Whether this is a file that was read whole, that no longer exists, or that its route no longer leads to."""
        source = holder.source
        if not Path(source).is_absolute() or not self._unread.isdisjoint(self._places.of(holder)):
            return False
        return source in self._states or source in self.outputs or _is_cut(holder) or not Path(source).is_file()

    def _emptied(self, holder: Holder) -> str | None:
        """The table that is still there with no records, or the nearest folder above a missing file if it gave nothing.

        A link to a folder that is gone counts as such a folder.
        """
        source, route = holder
        if source in self.outputs or not Path(source).is_absolute():
            return None
        if source in self.tables:
            return None if self.gave_documents(source) else source
        folder = next(filter(os.path.lexists, Path(route).parents))
        is_fruitful = self.gave_documents(str(folder)) or self.gave_documents(source_of(folder))
        return None if is_fruitful or folder.is_file() else str(folder)

    def lacks(self, stored: Reference) -> bool:
        """Whether a document is surely gone from a holder. What could not be read may well hold it still."""
        if stored.kb_id in self.spool:
            return False
        if stored.source in self.outputs:
            return True
        if stored.kb_id in self._refused_ids:
            return False
        return self._knows_all_of(holder_of(stored)) if Path(stored.source).is_absolute() else not self._unread


def _is_cut(holder: Holder) -> bool:
    return Path(holder.source).is_absolute() and not leads_to(holder.route, holder.source)


def _state(source: str) -> object:
    if not (Path(source).is_absolute() and Path(source).is_file()):
        return None
    stat = Path(source).stat()
    return stat.st_mtime_ns, stat.st_size, stat.st_ino


def _checked(document: Document) -> Document | Refusal:
    """A program's own documents have been through no reader."""
    texts = {name: getattr(document, name) for name in ("id", "source", "text", "title", "date", "url")}
    document = replace(document, **{name: storable(text) for name, text in texts.items() if text})
    if not isinstance(document.metadata, Mapping):
        return Refusal.of(document, "its metadata is not a mapping of names to values")
    document = replace(document, metadata=metadata_from(document.metadata))
    if not re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", document.kb_id):
        return Refusal.of(document, "its kb_id was not made by kbbuilder.records.digest")
    if len(document.text) > MAX_DOCUMENT_CHARS:
        return Refusal.of(document, f"it is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters")
    return document
