"""Which sources hold which documents. A record that several files hold stays until the last of them lets it go."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from kbbuilder.graph import Database, documents, ingestion
from kbbuilder.graph.documents import Reference

_PER_TRANSACTION = 200


def places_of(source: str) -> list[str]:
    """The source and, if it is a file, the folders above it."""
    return [source, *map(str, Path(source).parents)] if Path(source).is_absolute() else [source]


class Holdings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def at(self, place: str) -> list[Reference]:
        """The documents that a source holds or, if it could be a folder, that the files below it hold."""
        found = self._database.read(documents.of_source, place)
        if not found and Path(place).is_absolute() and not Path(place).is_file():
            found = self._database.read(documents.under_folder, place)
        return found + self._shared.get(place, [])

    @cached_property
    def _shared(self) -> dict[str, list[Reference]]:
        shared = defaultdict(list)
        for reference in self._database.read(documents.shared):
            for place in places_of(reference.source):
                shared[place].append(reference)
        return shared

    def withdraw(self, held: Iterable[Reference], outright: Collection[str] = ()) -> int:
        """Take documents from their sources, and those in `outright` from all. Returns how many had none left."""
        sources: dict[str, set[str] | None] = {}
        for reference in held:
            sources[reference.kb_id] = (sources.get(reference.kb_id) or set()) | {reference.source}
        items = sorted((sources | dict.fromkeys(outright)).items())
        batches = (dict(items[start : start + _PER_TRANSACTION]) for start in range(0, len(items), _PER_TRANSACTION))
        return sum(self._database.write(ingestion.withdraw, batch) for batch in batches)
