"""Takes documents out of the graph, with the facts that only they supported."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, arcs, documents, entities, known_facts, verdicts
from kbbuilder.graph.documents import Reference
from kbbuilder.runtime.progress import plural
from kbbuilder.sources import source_of, storable
from kbbuilder.sources.routes import entry_of, route_of
from kbbuilder.usecases.building.forget import has_traces
from kbbuilder.usecases.building.source_index import SourceIndex, Withdrawal

log = logging.getLogger(__name__)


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


@dataclass
class Aim:
    outright: list[Reference] = field(default_factory=list)
    """The documents that were named."""
    held: list[Reference] = field(default_factory=list)
    """Those that the named files, folders and feeds hold."""
    imports: set[str] = field(default_factory=set)
    """The named sources of known facts and labels."""
    names: set[str] = field(default_factory=set)
    """What the documents were called by, including any that were removed earlier."""


def remove(database: Database, aimed: Aim) -> Withdrawal:
    for source in sorted(aimed.imports):
        database.write(known_facts.replace_source, source, ())
        database.write(verdicts.replace_source, source, ())
    loss = SourceIndex(database).withdraw(aimed.held, aimed.outright)
    tidy(database)
    if loss.kept:
        log.info("Kept %s that other files or links also hold", plural(loss.kept, "document"))
    if loss.replaced:
        log.info("Fell back on another file's text for %s", plural(len(loss.replaced), "URL"))
    return loss


def aim(database: Database, targets: Sequence[str], forget: bool) -> Aim:
    """Find things by id, URL, file, folder or feed. It is an error unless every target names just one."""
    if not all(map(str.strip, targets)):
        raise InputError("an empty name matches nothing to remove")
    readings = [(storable(target), source_of(target)) for target in targets]
    directory = Directory(database.read(documents.named, [name for pair in readings for name in pair]))
    index = SourceIndex(database)
    imports = set(database.read(known_facts.imported_sources))
    aimed = Aim()
    for target, (name, path) in zip(targets, readings, strict=True):
        # A link stands for what was reached through it, and only failing that for what it points to.
        entry = entry_of(target)
        at_path = (
            index.at(entry) or index.at(storable(str(route_of(target)))) or index.at(path) or directory.called(path)
        )
        by_id = directory.called(name) if name == path or not Path(name).is_absolute() or not at_path else []
        in_feed = index.at(name) if not Path(name).is_absolute() else []
        meanings = {frozenset(each.kb_id for each in found) for found in (by_id, at_path, in_feed) if found}
        if len(meanings) > 1:
            raise InputError(
                f"{name!r} is more than one of a document's id, a feed and a path; nothing was removed. "
                "Write a path as ./NAME or in full, and name an id or a feed from a folder that has no such path"
            )
        names = {entry, path} if at_path else {name} if meanings else {name, entry, path}
        if not meanings and imports.isdisjoint((name, path)) and not (forget and has_traces(database, names)):
            also = ", and nothing is left of one that had" if forget else ""
            raise InputError(f"no document has the id, URL, path or source {name!r}{also}; nothing was removed")
        aimed.outright += by_id
        aimed.held += at_path + in_feed
        aimed.imports |= imports & {name, path}
        aimed.names |= names
    return aimed


def tidy(database: Database) -> None:
    """What every run ends with: the arcs that were left for later, then the entities that nothing mentions."""
    arcs.complete(database)
    if database.read(entities.any_unmentioned):
        database.write(entities.release_unmentioned)
