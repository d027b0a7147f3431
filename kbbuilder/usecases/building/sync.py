"""What `--sync` removes: whatever a place no longer holds, unless it looks as if a disk or an export had failed."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple, Self

from kbbuilder.errors import InputError
from kbbuilder.graph.documents import Reference
from kbbuilder.records import Refusal
from kbbuilder.runtime.progress import plural
from kbbuilder.sources import source_of, storable
from kbbuilder.sources.routes import entry_of, route_of
from kbbuilder.usecases.building.scan import Scan
from kbbuilder.usecases.building.source_index import holder_of


class Place(NamedTuple):
    """A file, folder or feed that a run was asked to read."""

    source: str
    spellings: frozenset[str]
    """The source and, for a path that leads through links, that path."""

    @classmethod
    def of_path(cls, path: str) -> Self:
        return cls(source_of(path), frozenset({source_of(path), entry_of(path), storable(str(route_of(path)))}))

    @classmethod
    def of_feed(cls, name: str) -> Self:
        return cls(storable(name), frozenset({storable(name)}))


def synced(places: Iterable[Place], sync: bool) -> set[str]:
    """The places that --sync may take documents from, in every spelling."""
    return {spelling for place in places for spelling in place.spellings} if sync else set()


def check_not_emptied(place: Place, stored: Collection[Reference], scan: Scan) -> None:
    if stored and not any(map(scan.gave_documents, place.spellings)) and place.source not in scan.outputs:
        raise InputError(
            f"{place.source} gave no documents, so --sync would remove all {len({each.kb_id for each in stored}):,} "
            "that came from it. Nothing was changed. If that is what you want, use `kbbuilder remove`"
        )


def departed(lacking: Iterable[Reference], scan: Scan) -> tuple[set[Reference], list[Refusal]]:
    """Which of these absent documents are to go, and the parts of the input whose documents are kept though absent."""
    absent: dict[str | None, set[Reference]] = defaultdict(set)
    for reference in lacking:
        absent[scan.emptied(holder_of(reference))].add(reference)
    gone, refused = absent.pop(None, set()), []
    for part in sorted(filter(None, absent)):
        held = absent[part]
        if part in scan.tables:
            sign = "it has no records, like an export that failed"
        elif len(held) > 1:
            sign = "it has no documents, like a disk that is not mounted"
        else:  # Deleting a folder's only document is ordinary.
            gone |= held
            continue
        reason = f"{sign}, so --sync kept its {plural(len(held), 'document')}. Delete it if they are to go"
        refused.append(Refusal(part, reason))
    return gone, refused
