"""Takes documents out of the graph, with the facts that only they supported."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, arcs, documents, entities, ingestion, known, verdicts
from kbbuilder.graph.documents import Reference
from kbbuilder.sources import source_of

_PER_TRANSACTION = 100


def remove(database: Database, targets: Sequence[str]) -> int:
    """Remove by id, URL, file, folder or feed. Nothing is removed unless every target names something."""
    doomed: set[Reference] = set()
    imports = set(database.read(known.imported_sources))
    doomed_imports = set()
    by_name = database.read(documents.named, [*targets, *map(source_of, targets)])
    for target in targets:
        if not target.strip():
            raise InputError("an empty name matches nothing to remove")
        places = {target, source_of(target)}
        found = called(by_name, target) or called(by_name, source_of(target))
        found = found or [each for place in places for each in stored_at(database, place)]
        if not found and places.isdisjoint(imports):
            raise InputError(f"no document has the id, URL, path or source {target!r}; nothing was removed")
        doomed.update(found)
        doomed_imports |= places & imports
    for source in doomed_imports:
        database.write(known.replace_source, source, ())
        database.write(verdicts.replace_source, source, ())
    removed = remove_documents(database, doomed)
    tidy(database)
    return removed


def called(references: Iterable[Reference], name: str) -> list[Reference]:
    """The one document that goes by this id, URL or `kb_id`, if any does."""
    found = [each for each in references if name in (each.id, each.url, each.kb_id)]
    if len(found) > 1:
        choices = ", ".join(
            f"{each.kb_id} (from {each.source})" for each in sorted(found, key=lambda each: each.source)
        )
        raise InputError(f"{len(found)} documents have the id {name!r}; name the one you mean by its kb_id: {choices}")
    return found


def stored_at(database: Database, place: str) -> list[Reference]:
    """The documents of a source or, if there are none and it could be a folder, of the files below it."""
    found = database.read(documents.of_source, place)
    if found or not Path(place).is_absolute() or Path(place).is_file():
        return found
    return database.read(documents.under_folder, place)


def remove_documents(database: Database, doomed: Collection[Reference]) -> int:
    ids = sorted(reference.kb_id for reference in doomed)
    batches = (ids[start : start + _PER_TRANSACTION] for start in range(0, len(ids), _PER_TRANSACTION))
    return sum(database.write(ingestion.remove, batch) for batch in batches)


def tidy(database: Database) -> None:
    """What every run ends with: the arcs that were left for later, then the entities that nothing mentions."""
    arcs.complete(database)
    if database.read(entities.any_unmentioned):
        database.write(entities.release_unmentioned)
