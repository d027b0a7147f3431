"""Finds the documents that have moved: their file has vanished, and their text has turned up in another.

A file that still exists has been copied, not moved, whatever else has its text.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbbuilder.graph import Database, documents
from kbbuilder.graph.documents import Reference
from kbbuilder.usecases.building.scan import Scan
from kbbuilder.usecases.building.source_index import SourceIndex
from kbbuilder.usecases.building.spool import content_key, own_id

_TEXTS_AT_ONCE = 200


@dataclass
class Moves:
    to: dict[Reference, Reference] = field(default_factory=dict)
    """What each stored document has become. One that is known by its URL keeps its `kb_id`."""
    unmatched: list[Reference] = field(default_factory=list)
    """The rest of a folder or table that has mostly moved. They may be on a disk that is not mounted, so they stay."""


def find_moves(
    database: Database, index: SourceIndex, scan: Scan, named: Collection[str], by_url: dict[Reference, Reference]
) -> Moves:
    """`named` has the paths that the run was given, and `by_url` the moves that changed no identity."""
    moves = Moves(dict(by_url))
    for content, stored in _vanished(database, scan).items():
        moves.to |= _paired(stored, scan.spool.due_with(content))
    _follow_displaced(database, scan, moves)
    places = {_moved_place(old, new, named) for old, new in {(a.source, b.source) for a, b in moves.to.items()}}
    whole_files = {old.source for old in moves.to if old.id == old.source}
    moved = {(old.kb_id, old.source) for old in moves.to}
    taken = {new.kb_id for new in moves.to.values()}
    for old, new in sorted(places):
        if old not in whole_files:
            _follow_the_rest(old, new, index.at(old), scan, moves, moved, taken)
    moves.unmatched = [each for each in moves.unmatched if (each.kb_id, each.source) not in moved]
    return moves


def _vanished(database: Database, scan: Scan) -> dict[str, list[Reference]]:
    """By `content_key`, the stored documents of vanished files that may have a text which this run found."""
    lengths = scan.spool.lengths_from_files()
    sources = database.read(documents.sources_of_lengths, lengths) if lengths else []
    vanished = list(filter(scan.has_vanished, sources))
    stored = database.read(documents.of_lengths, lengths, vanished) if vanished else []
    stored = [
        each for each in stored if each.kb_id not in scan.spool and scan.spool.has_due(own_id(each.id, each.source))
    ]
    found = defaultdict(list)
    for start in range(0, len(stored), _TEXTS_AT_ONCE):
        page = {each.kb_id: each for each in stored[start : start + _TEXTS_AT_ONCE]}
        for kb_id, text in database.read(documents.unshared_texts, list(page)).items():
            found[content_key(page[kb_id].id, page[kb_id].source, text)].append(page[kb_id])
    return found


def _follow_displaced(database: Database, scan: Scan, moves: Moves) -> None:
    """A file that another has moved on top of has vanished too, as when a series is renumbered."""
    arrivals = [new for new in moves.to.values() if new.id == new.source]
    taken = {new.kb_id for new in moves.to.values()}
    while arrivals:
        page, arrivals = {each.kb_id: each for each in arrivals[:_TEXTS_AT_ONCE]}, arrivals[_TEXTS_AT_ONCE:]
        for kb_id, text in database.read(documents.unshared_texts, list(page)).items():
            old = page[kb_id]
            found = [
                each for each in scan.spool.due_with(content_key(old.id, old.source, text)) if each.kb_id not in taken
            ]
            if new := _paired([old], found).get(old):
                moves.to[old] = new
                taken.add(new.kb_id)
                arrivals.append(new)
                scan.spool.bring_forward(new.kb_id, new.source)  # Its decisions must leave before the other's come.


def _paired(stored: Sequence[Reference], found: Sequence[Reference]) -> dict[Reference, Reference]:
    """Among documents with one text, those whose paths end most alike are paired first."""
    old, new = (sorted(side, key=lambda each: (each.source, each.kb_id)) for side in (stored, found))
    pairs = {}
    for length in range(max(each.source.count(os.sep) for each in old), -1, -1):
        waiting = defaultdict(list)
        for each in reversed(new):
            waiting[_ending(each, length)].append(each)
        for each in old:
            if each not in pairs and (alike := waiting.get(_ending(each, length))):
                pairs[each] = alike.pop()
        new = sorted((each for alike in waiting.values() for each in alike), key=lambda each: (each.source, each.kb_id))
    return pairs


def _ending(reference: Reference, length: int) -> tuple[str, ...]:
    return Path(reference.source).parts[::-1][:length]


def _moved_place(old_file: str, new_file: str, named: Collection[str]) -> tuple[str, str]:
    """The highest vanished folder that the file may have moved with, and where it went; or else the file."""
    old, new = Path(old_file), Path(new_file)
    while (
        old.name == new.name and str(new) not in named and (old.parent.is_symlink() or not os.path.lexists(old.parent))
    ):
        old, new = old.parent, new.parent
    return str(old), str(new)


def _follow_the_rest(
    old: str,
    new: str,
    stored: Sequence[Reference],
    scan: Scan,
    moves: Moves,
    moved: set[tuple[str, str]],
    taken: set[str],
) -> None:
    """If at least half of a folder or a table has moved, the documents that were edited on the way have moved too."""
    held = [each for each in stored if Path(each.source).is_relative_to(old) and scan.has_vanished(each.source)]
    rest = [each for each in held if (each.kb_id, each.source) not in moved and each.kb_id not in scan.spool]
    if len(rest) > len(held) / 2:
        return
    for each in rest:
        there = new + each.source.removeprefix(old)
        edited = [own for own in scan.spool.due_as(there, own_id(each.id, each.source)) if own.kb_id not in taken]
        if edited and (each.url is None or each.id == each.source):
            moves.to[each] = edited[0]
            moved.add((each.kb_id, each.source))
            taken.add(edited[0].kb_id)
        else:
            moves.unmatched.append(each)
