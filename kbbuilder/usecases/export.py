"""Streams the facts to a file. It takes no lock, so a fact that changes meanwhile is written as it was or as it is."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kbbuilder.errors import OutputError
from kbbuilder.graph import Database, exports, known
from kbbuilder.outputs import check_target, replacing, writer_for
from kbbuilder.records.exports import Entry, ExportReport
from kbbuilder.sources import source_of
from kbbuilder.usecases import queries
from kbbuilder.usecases.crew import batched
from kbbuilder.usecases.holdings import Holdings
from kbbuilder.usecases.site import Site
from kbbuilder.usecases.toolkit import Toolkit

PAGE = 2_000
"""Facts whose ids are fetched at once, and sentences that are."""


def export_facts(
    site: Site,
    toolkit: Toolkit,
    path: Path,
    relations: Sequence[str] | None,
    min_confidence: float | None,
    max_evidence: int | None,
) -> ExportReport:
    write = writer_for(path)
    names = None if relations is None else [str(queries.declared(toolkit.config, name)) for name in relations]
    target = writable(site, path)
    database = site.database()
    pending = queries.count_pending(database, toolkit)
    written = 0

    def entries() -> Iterator[Entry]:
        nonlocal written
        for entry in _entries(database, names, min_confidence, max_evidence):
            written += 1
            yield entry

    with replacing(target) as file:
        write(entries(), file)
    return ExportReport(str(target), written, pending)


def writable(site: Site, path: Path) -> Path:
    """The file to write, unless it is one of the knowledge base's own inputs."""
    target = check_target(path)
    if target.exists():
        database, source = site.database(), source_of(target)
        if Holdings(database).at(source) or source in database.read(known.imported_sources):
            raise OutputError(f"{path} is a file that this knowledge base was built from; write to another name")
    return target


def _entries(
    database: Database, relations: list[str] | None, min_confidence: float | None, max_evidence: int | None
) -> Iterator[Entry]:
    after = ""
    while supports := database.read(exports.page, after, relations, min_confidence, PAGE):
        after = max(supports)
        sentences = {kb_id: min(support, max_evidence or support) for kb_id, support in supports.items()}
        for ids in batched(sentences, sentences.__getitem__, PAGE):
            yield from database.read(exports.entries, ids, max_evidence)
