"""Compares what a run read with what the graph holds. It writes nothing, so a dry run and a real one agree."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from kbbuilder.graph import Database, documents, holders
from kbbuilder.graph.documents import Reference
from kbbuilder.graph.holders import Holder, Holders, Holding
from kbbuilder.records import Document
from kbbuilder.records.results import IngestReport
from kbbuilder.records.runs import NAMED, Clash
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.building.moves import find_moves
from kbbuilder.usecases.building.scan import Scan
from kbbuilder.usecases.building.source_index import SourceIndex, holder_of
from kbbuilder.usecases.building.spool import Entry
from kbbuilder.usecases.building.sync import Place, check_not_emptied, departed

log = logging.getLogger(__name__)

Vet = Callable[[Sequence[Document]], Iterable[Document]]
"""Returns those of some documents that cannot be stored."""


class Comparison:
    """Leaves only what must be parsed due in the spool, and counts the unchanged and the missing in the report."""

    def __init__(
        self,
        database: Database | None,
        scan: Scan,
        report: IngestReport,
        vet: Vet = lambda _: (),
    ) -> None:
        """With no database, everything is new."""
        self._database, self._scan, self._report, self._vet = database, scan, report, vet
        self.edited: dict[str, str] = {}
        """The stored version of each document that is due and not new."""
        self.reassigned: list[str] = []
        """The documents that need no parse from this run, but whose holders or metadata have changed."""
        self.revised: list[Reference] = []
        """Those of them that fall back on a text that an earlier run read, or have new metadata."""
        self.partly_unread: list[str] = []
        """The unchanged documents with text in another language, which every run names."""
        self.moved: dict[Reference, Reference] = {}
        self.gone: set[Reference] = set()
        """What --sync takes from its holders."""
        self._dropped: set[tuple[str, Holder]] = set()
        """The holders that no longer give a document which this run read, and whose text is kept all the same."""
        self._clashes = 0
        report.refused += scan.refused
        for page in scan.spool.pages():
            self._settle(page)
        if self._clashes > NAMED:
            log.warning("Different texts also share %s", plural(self._clashes - NAMED, "more URL"))

    def _settle(self, page: list[Entry]) -> None:
        scan, spool = self._scan, self._scan.spool
        stored = self._database.read(holders.read, [entry.kb_id for entry in page]) if self._database else {}
        wanted = {kb_id: scan.holders_of(kb_id, given, stored.get(kb_id)) for kb_id, given in page}
        # A text that could never be stored must not displace one that can, now or when the other's file goes.
        rivals = [
            document
            for kb_id in filter(lambda kb_id: _is_contested(wanted[kb_id]), wanted)
            for version, document in spool.versions(kb_id).items()
            if kb_id not in stored or version not in stored[kb_id].holders.values()
        ]
        for document in self._vet(rivals) if rivals else ():
            scan.refuse(document)
            kb_id = document.kb_id
            wanted[kb_id] = scan.holders_of(kb_id, spool.entry(kb_id).versions, stored.get(kb_id))
        contested = {kb_id: stored[kb_id] for kb_id in stored if _is_contested(wanted[kb_id])}
        texts = self._database.read(holders.versions, contested) if self._database and contested else {}
        for kb_id, own in wanted.items():
            if _is_contested(own):
                self._name_clash(own, {**texts.get(kb_id, {}), **spool.versions(kb_id)})
                given = spool.entry(kb_id).versions
                self._dropped |= {
                    (kb_id, each) for each in own if each.source not in given and scan.has_dropped(each, kb_id)
                }
            if kb_id in stored and kb_id in spool:
                self._classify(kb_id, stored[kb_id], own)

    def _classify(self, kb_id: str, stored: Holding, wanted: Holders) -> None:
        spool, version = self._scan.spool, holders.chosen(wanted)
        if version != stored.version and max(wanted).source in spool.entry(kb_id).versions:
            self.edited[kb_id] = stored.version
            return
        spool.settle(kb_id)
        metadata = holders.described(wanted, stored, spool.metadata(kb_id))
        if wanted != stored.holders or stored.lacks_routes or metadata != stored.metadata:
            self.reassigned.append(kb_id)
        if version != stored.version:
            self.revised.append(Reference(kb_id, stored.rivals[version].id, max(wanted).source))
            return
        if stored.is_partly_unread:
            self.partly_unread.append(kb_id)
        before, after = ({holder.source for holder in side} for side in (stored.holders, wanted))
        if after - before and (vanished := list(filter(self._scan.has_vanished, before - after))):
            id = next(iter(spool.versions(kb_id).values())).id
            self.moved[Reference(kb_id, id, max(vanished))] = Reference(kb_id, id, max(after - before))
        elif metadata.get(max(after)) != stored.metadata.get(max(before)):
            self.revised.append(Reference(kb_id, next(iter(spool.versions(kb_id).values())).id, max(after)))
        else:
            self._report.unchanged += 1

    def _name_clash(self, own: Holders, texts: Mapping[str, Document]) -> None:
        if not texts.keys() >= {*own.values()}:  # Another job has just changed it.
            return
        used = texts[holders.chosen(own)]
        if others := sorted({holder.source for holder, version in own.items() if texts[version].text != used.text}):
            self._clashes += 1
            if self._clashes <= NAMED:
                self._report.clashes.append(clash := Clash(used.url or used.id, max(own).source, tuple(others)))
                log.warning("%s", clash)

    def look_for_absent(self, places: Sequence[Place], sync: bool) -> None:
        """Find what has moved, and what these places no longer hold."""
        if self._database is None:
            return
        scan, index = self._scan, SourceIndex(self._database)
        moves = find_moves(self._database, index, scan, {place.source for place in places}, self.moved)
        self.moved = moves.to
        elsewhere = {(each.kb_id, each.source) for each in self.moved}
        lacking: set[Reference] = set()
        for place in places:
            if sync or Path(place.source).is_dir() or len(place.spellings) > 1:
                stored = {each for spelling in place.spellings for each in index.at(spelling)}
            else:  # Only a table can have lost documents, so a run over many files makes no search for each.
                stored = set(self._database.read(documents.of_sources, list(scan.tables & {place.source})))
            stored = {each for each in stored if (each.kb_id, each.source) not in elsewhere}
            if sync:
                check_not_emptied(place, stored, scan)
            if Path(place.source).is_absolute() or sync:
                lacking |= {each for each in stored if scan.lacks(each) or self._is_dropped(each)}
        _name_unmatched({*moves.unmatched} - lacking)
        if sync:
            self.gone, doubts = departed(lacking, scan)
            self._report.refused += doubts
        else:
            loss = index.foresee(lacking, with_verdicts=False)
            by_id = {each.kb_id: each for each in sorted(filter(self._is_dropped, lacking), key=holder_of)}
            by_id |= {each.kb_id: each for each in loss.removed + loss.replaced}
            missing = sorted(by_id.values(), key=lambda each: (each.source, each.id))
            self._report.missing = len(missing)
            self._report.missing_names = [each.name for each in missing[:NAMED]]

    def _is_dropped(self, stored: Reference) -> bool:
        return (stored.kb_id, holder_of(stored)) in self._dropped


def _name_unmatched(unmatched: Iterable[Reference]) -> None:
    if names := sorted({each.name for each in unmatched}):
        log.warning(
            "Kept %s at the old path of a folder or table that has moved. `kbbuilder remove` takes that path: %s",
            plural(len(names), "document"),
            ", ".join(names[:NAMED]) + (", ..." if len(names) > NAMED else ""),
        )


def _is_contested(own: Holders) -> bool:
    return len({*own.values()}) > 1
