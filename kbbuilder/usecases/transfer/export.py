"""Streams the facts to a file. It takes no lock, so a fact that changes meanwhile is written as it was or as it is."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kbbuilder.config import Config
from kbbuilder.errors import InputError, OutputError
from kbbuilder.graph import Database, exports, known_facts
from kbbuilder.outputs import check_target, replacing, writer_for
from kbbuilder.outputs.graphml import networkx_graph
from kbbuilder.records.exports import Entry, ExportReport
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import batched
from kbbuilder.runtime.portable_files import named_paths
from kbbuilder.sources import kind_of_import, source_of
from kbbuilder.usecases.building.source_index import SourceIndex
from kbbuilder.usecases.building.spool import temporary_space
from kbbuilder.usecases.querying.fact_lookup import declared
from kbbuilder.usecases.querying.pending import count_pending

if TYPE_CHECKING:
    import networkx

PAGE = 2_000
"""Facts whose ids are fetched at once, and sentences that are."""
MAX_WORK_BYTES = 50_000_000
"""A larger file is taken for an earlier export without being read."""


def export_facts(
    connection: Connection,
    models: Models,
    path: Path,
    relations: Sequence[str] | None,
    min_confidence: float | None,
    max_evidence: int | None,
) -> ExportReport:
    write = writer_for(path)
    names = _declared(models.config, relations)
    target = writable(connection, models.config, path)
    if _holds_peoples_work(target):
        raise OutputError(f"{path} holds answers, labels or decisions, not exported facts; write to another name")
    database = connection.database()
    pending = count_pending(database, models)
    written = 0

    def entries() -> Iterator[Entry]:
        nonlocal written
        for entry in _entries(database, names, min_confidence, max_evidence):
            written += 1
            yield entry

    with temporary_space(), replacing(target) as file:
        write(entries(), file)
    return ExportReport(str(target), written, pending)


def facts_as_networkx(
    connection: Connection, config: Config, relations: Sequence[str] | None, min_confidence: float | None
) -> "networkx.MultiDiGraph[str]":
    return networkx_graph(_entries(connection.database(), _declared(config, relations), min_confidence, 1))


def writable(connection: Connection, config: Config, path: Path) -> Path:
    """The file to write, unless it is one of the knowledge base's own inputs."""
    target = check_target(path)
    if target.exists():
        database, source = connection.database(), source_of(target)
        settings = map(source_of, named_paths(config).values())
        if SourceIndex(database).at(source) or source in (*settings, *database.read(known_facts.imported_sources)):
            raise OutputError(f"{path} is a file that this knowledge base was built from; write to another name")
    return target


def _declared(config: Config, relations: Sequence[str] | None) -> list[str] | None:
    return None if relations is None else [str(declared(config, name)) for name in relations]


def _holds_peoples_work(file: Path) -> bool:
    with suppress(InputError):
        return file.exists() and file.stat().st_size < MAX_WORK_BYTES and kind_of_import(file) in ("answers", "work")
    return False


def _entries(
    database: Database, relations: list[str] | None, min_confidence: float | None, max_evidence: int | None
) -> Iterator[Entry]:
    after = ""
    while supports := database.read(exports.page, after, relations, min_confidence, PAGE):
        after = max(supports)
        sentences = {kb_id: min(support, max_evidence or support) for kb_id, support in supports.items()}
        for ids in batched(sentences, sentences.__getitem__, PAGE):
            yield from database.read(exports.entries, ids, max_evidence)
