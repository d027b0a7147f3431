"""Finds the documents that a file, a folder or a feed holds, and takes them from it.

A document stays until the last of its holders lets it go.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kbbuilder.graph import Database, Transaction, documents, forgetting, holders, ingestion
from kbbuilder.graph.documents import Reference
from kbbuilder.graph.holders import Holder
from kbbuilder.records.stored import Verdict
from kbbuilder.sources.routes import entry_of

_PER_TRANSACTION = 200

Batch = Mapping[str, list[Reference]]


def holder_of(reference: Reference) -> Holder:
    return Holder(reference.source, reference.route or reference.source)


def places_of(source: str) -> list[str]:
    """The source and, if it is a file, the folders above it."""
    return [source, *map(str, Path(source).parents)] if Path(source).is_absolute() else [source]


class Places:
    """The files, folders and links that a holder lies in. It remembers the links that it has followed."""

    def __init__(self) -> None:
        self._around = cache(lambda step: (step, *places_of(entry_of(step))))

    def of(self, holder: Holder) -> set[str]:
        steps = places_of(holder.route) if holder.route != holder.source else ()
        return {*places_of(holder.source), *(place for step in steps for place in self._around(step))}


@dataclass
class Withdrawal:
    removed: list[Reference] = field(default_factory=list)
    replaced: list[Reference] = field(default_factory=list)
    """These fall back on the text that another source gives."""
    kept: int = 0
    """Documents that stay as they are, since something else holds them."""
    verdicts: dict[Reference, set[Verdict]] = field(default_factory=dict)
    """Those that quote a text that goes."""

    def add(self, other: "Withdrawal") -> None:
        self.removed += other.removed
        self.replaced += other.replaced
        self.kept += other.kept
        self.verdicts |= other.verdicts


class SourceIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._places_of = cache(Places().of)

    def at(self, place: str) -> list[Reference]:
        """One reference for each holder that is this source or, if it could be a folder, lies below it."""
        own, near = self._database.read(documents.of_sources, [place]), self._database.read(holders.near, place)
        shared = [each for each in near if each.route]
        if not own and Path(place).is_absolute() and not Path(place).is_file():
            own = [each for each in near if each.source.startswith(place.rstrip(os.sep) + os.sep)]
        ids = {each.kb_id for each in shared}
        return [each for each in own if each.kb_id not in ids] + [
            each for each in shared if place in self._places_of(holder_of(each))
        ]

    def foresee(
        self, held: Iterable[Reference], outright: Collection[Reference] = (), *, with_verdicts: bool = True
    ) -> Withdrawal:
        """What `withdraw` would do. Finding the verdicts means reading the documents."""
        total, doomed = Withdrawal(), {each.kb_id for each in outright}
        for batch in _batches([*held, *outright]):
            total.add(self._database.read(_plan, batch, doomed, with_verdicts)[0])
        return total

    def withdraw(self, held: Iterable[Reference], outright: Collection[Reference] = ()) -> Withdrawal:
        """Take documents from these holders, and those in `outright` from all."""
        total, doomed = Withdrawal(), {each.kb_id for each in outright}
        for batch in _batches([*held, *outright]):
            total.add(self._database.write(self._withdraw, batch, doomed))
        return total

    def _withdraw(self, tx: Transaction, batch: Batch, doomed: set[str]) -> Withdrawal:
        done, before, after = _plan(tx, batch, doomed, True)
        names: dict[Verdict, set[str]] = defaultdict(set)
        for each, quoting in done.verdicts.items():
            places = (self._places_of(holder) for holder in before[each.kb_id].holders.keys() - after[each.kb_id])
            own = {each.kb_id, each.id, each.url or each.id}.union(*places)
            for verdict in quoting:
                names[verdict] |= own
        if names:
            forgetting.mark(tx, names)
        ingestion.assign(tx, before, after)
        return done


def _plan(
    tx: Transaction, batch: Batch, doomed: set[str], with_verdicts: bool
) -> tuple[Withdrawal, dict[str, holders.Holding], dict[str, holders.Holders]]:
    """What would come of it, the documents' holdings, and the holders that would be left."""
    done, before = Withdrawal(), holders.read(tx, list(batch))
    after: dict[str, holders.Holders] = {}
    for kb_id, holding in before.items():
        going = holding.holders.keys() if kb_id in doomed else set(map(holder_of, batch[kb_id]))
        left = after[kb_id] = {holder: version for holder, version in holding.holders.items() if holder not in going}
        if not left:
            done.removed.append(batch[kb_id][0])
        elif holders.chosen(left) != holding.version:
            done.replaced.append(batch[kb_id][0])
        else:
            done.kept += 1
    if with_verdicts:
        quoting = forgetting.quoting(tx, [each.kb_id for each in done.removed + done.replaced])
        for kb_id, lost, kept in _on_rivals(tx, before, after):
            quoting[kb_id] = (quoting.get(kb_id, set()) | lost) - kept
        done.verdicts = {batch[kb_id][0]: own for kb_id, own in quoting.items() if own}
    return done, before, after


def _on_rivals(
    tx: Transaction, before: Mapping[str, holders.Holding], after: Mapping[str, holders.Holders]
) -> Iterator[tuple[str, set[Verdict], set[Verdict]]]:
    """For each document that loses one of several texts: the verdicts on rivals that go, and on those that stay."""
    for kb_id, holding in before.items():
        left = {*after[kb_id].values()}
        if holding.rivals and left != {*holding.holders.values()}:
            lost = [each.text for version, each in holding.rivals.items() if version not in left]
            kept = [each.text for version, each in holding.rivals.items() if version in left]
            yield kb_id, forgetting.quoting_texts(tx, lost), forgetting.quoting_texts(tx, kept)


def _batches(references: Iterable[Reference]) -> Iterator[Batch]:
    by_id = defaultdict(list)
    for reference in sorted(references, key=lambda each: (each.kb_id, holder_of(each))):
        by_id[reference.kb_id].append(reference)
    items = list(by_id.items())
    return (dict(items[start : start + _PER_TRANSACTION]) for start in range(0, len(items), _PER_TRANSACTION))
