"""Takes documents out of the graph, with the facts that only they supported."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, arcs, documents, entities, known, verdicts
from kbbuilder.graph.documents import Reference
from kbbuilder.sources import source_of, storable
from kbbuilder.usecases.building.source_index import SourceIndex


class Directory:
    """Documents by each name that they go by: id, URL and `kb_id`."""

    def __init__(self, references: Iterable[Reference]) -> None:
        self._by_name: dict[str | None, list[Reference]] = defaultdict(list)
        for each in references:
            for name in {each.id, each.url, each.kb_id}:
                self._by_name[name].append(each)

    def called(self, name: str) -> list[Reference]:
        """The one document with this name, if any has it."""
        found = self._by_name.get(name, [])
        if len(found) > 1:
            choices = ", ".join(sorted(f"{each.kb_id} (from {each.source})" for each in found)[:20])
            raise InputError(f"{len(found)} documents have the id {name!r}; name one by its kb_id: {choices}")
        return found


def remove(database: Database, targets: Sequence[str]) -> int:
    """Remove by id, URL, file, folder or feed. Nothing is removed unless every target names just one thing."""
    outright, held, imports = aim(database, targets)
    for source in imports:
        database.write(known.replace_source, source, ())
        database.write(verdicts.replace_source, source, ())
    removed = SourceIndex(database).withdraw(held, outright)
    tidy(database)
    return removed


def aim(database: Database, targets: Sequence[str]) -> tuple[list[Reference], list[Reference], list[str]]:
    """The documents named outright, those that the named sources hold, and the imported sources named."""
    if not all(map(str.strip, targets)):
        raise InputError("an empty name matches nothing to remove")
    readings = [(storable(target), source_of(target)) for target in targets]
    directory = Directory(database.read(documents.named, [name for pair in readings for name in pair]))
    index = SourceIndex(database)
    imports = set(database.read(known.imported_sources))
    outright: list[Reference] = []
    held: list[Reference] = []
    for name, path in readings:
        by_id, at_path = directory.called(name), index.at(path) or directory.called(path)
        in_feed = index.at(name) if name != path else []
        meanings = {frozenset(each.kb_id for each in found) for found in (by_id, at_path, in_feed) if found}
        if len(meanings) > 1:
            raise InputError(
                f"{name!r} is more than one of a document's id, a feed and a path; nothing was removed. "
                "Write a path as ./NAME or in full, and name an id or a feed from a folder that has no such path"
            )
        if not meanings and imports.isdisjoint((name, path)):
            raise InputError(f"no document has the id, URL, path or source {name!r}; nothing was removed")
        outright += by_id
        held += at_path + in_feed
    return outright, held, sorted(imports.intersection(name for pair in readings for name in pair))


def tidy(database: Database) -> None:
    """What every run ends with: the arcs that were left for later, then the entities that nothing mentions."""
    arcs.complete(database)
    if database.read(entities.any_unmentioned):
        database.write(entities.release_unmentioned)
