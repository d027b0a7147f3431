"""Where a knowledge base's graph lives: in the server that NEO4J_URI names, or else in its own."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from kbbuilder.config import ServerSettings, load_config
from kbbuilder.errors import DatabaseError, UsageError
from kbbuilder.graph import Database, Login, migrations, root
from kbbuilder.runtime.models import Models
from kbbuilder.server import LocalServer


class Connection:
    def __init__(self, folder: Path, login: Login | None = None) -> None:
        self._folder = folder
        self.remote = login or _login_from_environment()
        self._leased = False
        self._database: Database | None = None
        self.on_use: Callable[[Database], None] | None = None

    @property
    def exists(self) -> bool:
        """Whether there is a server to ask, without making one."""
        return bool(self.remote) or LocalServer(self._folder / "neo4j", ServerSettings()).exists

    @property
    def is_connected(self) -> bool:
        return self._database is not None

    @property
    def answers(self) -> bool:
        """Whether connecting would wait for no server to start."""
        return self.is_connected or bool(self.remote) or self.server.address() is not None

    @cached_property
    def server(self) -> LocalServer:
        if self.remote:
            raise UsageError("NEO4J_URI is set, so this knowledge base has no server of its own; unset it to use one")
        return LocalServer(self._folder / "neo4j", load_config(self._folder).server)

    def warm_up(self) -> None:
        """Launch the local server, if there is to be one, without waiting for it."""
        if not self.remote and not self._leased:
            self.server.acquire()
            self._leased = True

    def database(self, *, create: bool = False) -> Database:
        if self._database is None:
            if not (create or self.remote or self._folder.is_dir()):
                raise DatabaseError(
                    f"there is no knowledge base in {self._folder}. "
                    "Make one with `kbbuilder build PATH`, or name another folder with --kb"
                )
            self._database = Database(self.remote or self._local_login())
        if self.on_use:
            self.on_use(self._database)
        return self._database

    @contextmanager
    def as_it_is(self) -> Iterator[Database | None]:
        """For reading only: the graph with no migration applied, or None if there is none yet."""
        if self._database or not self.exists:
            yield self._database
            return
        with closing(Database(self.remote or self._local_login(), migrate=False)) as database:
            yield database if database.read(migrations.stored_format) else None

    def _local_login(self) -> Login:
        self.warm_up()
        address = self.server.wait()
        return Login(address.uri, address.username, address.password, "neo4j")

    def close(self) -> None:
        database, self._database = self._database, None
        try:
            if database:
                database.close()
        finally:
            if self._leased:
                self._leased = False
                self.server.release()


def claim_graph(database: Database, models: Models) -> None:
    """Before changing a graph. A job in the wrong directory would otherwise strip it back to the default settings."""
    if database.read(root.is_configured) == models.is_configured:
        return
    if not models.folder.is_dir():
        raise DatabaseError(
            f"this graph was built with a config or trained models, but there is no folder {models.folder}. "
            "Name its folder with --kb or KBBUILDER_KB; or make that folder, to go back to the defaults"
        )
    database.write(root.set_configured, models.is_configured)


def _login_from_environment() -> Login | None:
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    username = os.environ.get("NEO4J_USERNAME") or "neo4j"
    return Login(uri, username, os.environ.get("NEO4J_PASSWORD"), os.environ.get("NEO4J_DATABASE") or None)
