"""Launches a knowledge base's own Neo4j while a command's modules load. So this imports none of the slow ones."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kbbuilder.config import load_config
from kbbuilder.errors import ConfigError
from kbbuilder.server import SERVER_FOLDER, LocalServer


@contextmanager
def head_start(folder: Path) -> Iterator[None]:
    """Holds a lease on the folder's server, if it has one. A mistake in the config is for the command to report."""
    with ExitStack() as leased:
        with suppress(ConfigError):
            if (folder / SERVER_FOLDER).is_dir() and not os.environ.get("NEO4J_URI"):
                server = LocalServer(folder / SERVER_FOLDER, load_config(folder).server)
                if server.exists:
                    leased.callback(server.release)
                    server.acquire()
        yield
