"""Rewrites the local store, so that its files keep nothing of what was removed."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kbbuilder.config import load_config
from kbbuilder.errors import DatabaseError, KbError, UnavailableError, UsageError
from kbbuilder.graph.copying import copy_database
from kbbuilder.runtime.connection import Connection, local_database
from kbbuilder.server import Address, compaction
from kbbuilder.server.supervisor import Home

log = logging.getLogger(__name__)


def compact(connection: Connection, folder: Path) -> int:
    """Returns the size of the new store in bytes."""
    if connection.remote:
        raise UsageError(
            "NEO4J_URI is set, and only that server's own tools can rewrite its store, as `neo4j-admin database copy` "
            "does in the Enterprise edition"
        )
    try:
        with clean_copy(connection, folder) as copy:
            size = sum(file.stat().st_size for file in copy.databases.parent.rglob("*") if file.is_file())
            compaction.replace_store(connection.server, copy)
    except OSError as error:
        raise KbError(f"cannot compact {folder}: {error}. Nothing was lost") from error
    return size


@contextmanager
def clean_copy(connection: Connection, folder: Path) -> Iterator[Home]:
    """A stopped store that holds only what queries can reach. No other command runs meanwhile."""
    if not connection.exists:
        raise DatabaseError(f"there is no knowledge base in {folder}; name its folder with --kb")
    connection.close()
    server = connection.server

    def copy(old: Address, new: Address) -> None:
        log.info("Copying the graph")
        try:
            with (
                closing(local_database(server, old, migrate=False)) as source,
                closing(local_database(server, new, migrate=False)) as target,
            ):
                copy_database(source, target)
        except UnavailableError as error:
            raise DatabaseError(
                f"could not copy the graph, which needs as much free space as {server.folder} takes. "
                f"Nothing was changed. The cause: {error}"
            ) from error

    with compaction.fresh_copy(server, load_config(folder).server, copy) as home:
        yield home
