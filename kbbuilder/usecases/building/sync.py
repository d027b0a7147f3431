"""What `--sync` removes: whatever a place no longer holds, unless it looks as if a disk or an export had failed."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from kbbuilder.errors import InputError
from kbbuilder.graph.documents import Reference
from kbbuilder.records import Refusal
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.building.scan import Scan
from kbbuilder.usecases.building.source_index import SourceIndex


def departed(index: SourceIndex, scan: Scan, places: Sequence[str]) -> tuple[set[Reference], list[Refusal]]:
    """The documents that have left these places, and the parts of them whose documents are kept though absent."""
    emptied = cache(lambda source: _emptied(source, scan))
    absent: dict[str | None, set[Reference]] = defaultdict(set)
    for place in places:
        stored = index.at(place)
        if stored and not scan.gave_documents(place) and place not in scan.outputs:
            raise InputError(
                f"{place} gave no documents, so --sync would remove all {len(stored):,} that came from it. "
                "Nothing was changed. If that is what you want, use `kbbuilder remove`"
            )
        for reference in filter(scan.lacks, stored):
            absent[emptied(reference.source)].add(reference)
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


def _emptied(source: str, scan: Scan) -> str | None:
    """The table that is still there with no records, or the nearest folder above a missing file if it gave nothing."""
    if source in scan.outputs:
        return None
    if source in scan.tables:
        return None if scan.gave_documents(source) else source
    folder = next(filter(Path.is_dir, Path(source).parents), None) if Path(source).is_absolute() else None
    return str(folder) if folder and not scan.gave_documents(str(folder)) else None
