"""Which sources hold which documents. A record that several files hold stays until the last of them lets it go."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from kbbuilder.graph import Database, documents, ingestion
from kbbuilder.graph.documents import Reference

_PER_TRANSACTION = 200


def places_of(source: str) -> list[str]:
    """The source and, if it is a file, the folders above it."""
    return [source, *map(str, Path(source).parents)] if Path(source).is_absolute() else [source]


class SourceIndex:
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

    def would_go(self, held: Collection[Reference], outright: Collection[Reference] = ()) -> list[Reference]:
        """The documents that `withdraw` would remove."""
        references = {each.kb_id: each for each in (*held, *outright)}
        return [
            references[kb_id]
            for batch in _batches(held, outright)
            for kb_id, state in self._database.read(documents.states, list(batch)).items()
            if (sources := batch[kb_id]) is None or sources.issuperset(state.sources)
        ]

    def withdraw(self, held: Iterable[Reference], outright: Iterable[Reference] = ()) -> int:
        """Take documents from their sources, and those in `outright` from all. Returns how many had none left."""
        return sum(self._database.write(ingestion.withdraw, batch) for batch in _batches(held, outright))


def _batches(held: Iterable[Reference], outright: Iterable[Reference]) -> Iterator[dict[str, set[str] | None]]:
    sources: dict[str, set[str] | None] = {}
    for reference in held:
        sources[reference.kb_id] = (sources.get(reference.kb_id) or set()) | {reference.source}
    items = sorted((sources | dict.fromkeys(each.kb_id for each in outright)).items())
    return (dict(items[start : start + _PER_TRANSACTION]) for start in range(0, len(items), _PER_TRANSACTION))
