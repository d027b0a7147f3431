"""Where a knowledge base's graph lives: in the server that NEO4J_URI names, or else in its own."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from kbbuilder.config import ServerSettings, load_config
from kbbuilder.errors import ConfigError, DatabaseError, UsageError
from kbbuilder.graph import Database, Login, migrations
from kbbuilder.server import SERVER_FOLDER, Address, LocalServer


class OwnDatabase(Database):
    """The database in the folder's own server, to which that folder is never a stranger."""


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
        return bool(self.remote) or LocalServer(self._folder / SERVER_FOLDER, ServerSettings()).exists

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
        return LocalServer(self._folder / SERVER_FOLDER, load_config(self._folder).server)

    def warm_up(self) -> None:
        """Launch the local server, if there is to be one, without waiting for it."""
        if not self.remote and not self._leased:
            self.server.acquire()
            self._leased = True

    def linger(self) -> bool:
        return self._leased and self.server.linger()

    def database(self, *, create: bool = False) -> Database:
        if self._database is None:
            if not (create or self.remote or self._folder.is_dir()):
                raise DatabaseError(
                    f"there is no knowledge base in {self._folder}. "
                    "Make one with `kbbuilder build PATH`, or name another folder with --kb"
                )
            self._database = self._open(migrate=True)
        if self.on_use:
            self.on_use(self._database)
        return self._database

    @contextmanager
    def as_it_is(self) -> Iterator[Database | None]:
        """For reading only: the graph with no migration applied, or None if there is none yet."""
        if self._database or not self.exists:
            yield self._database
            return
        with closing(self._open(migrate=False)) as database:
            yield database if database.read(migrations.stored_format) else None

    @contextmanager
    def despite_config(self) -> Iterator[None]:
        """If the config cannot be read, the local server runs with the default settings, for this block only."""
        try:
            has_settings = bool(self.remote or self.server)
        except ConfigError:
            has_settings, self.server = False, LocalServer(self._folder / SERVER_FOLDER, ServerSettings())
        try:
            yield
        finally:
            if not has_settings:
                self.close()
                del self.server

    def _open(self, *, migrate: bool) -> Database:
        if self.remote:
            return Database(self.remote, migrate=migrate)
        self.warm_up()
        return local_database(self.server, self.server.wait(), migrate=migrate)

    def close(self) -> None:
        database, self._database = self._database, None
        try:
            if database:
                database.close()
        finally:
            if self._leased:
                self._leased = False
                self.server.release()


def local_database(server: LocalServer, address: Address, *, migrate: bool) -> Database:
    login = Login(address.uri, address.username, address.password, "neo4j")
    return OwnDatabase(login, migrate=migrate, why_down=server.lack_of_room)


def _login_from_environment() -> Login | None:
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    username = os.environ.get("NEO4J_USERNAME") or "neo4j"
    return Login(uri, username, os.environ.get("NEO4J_PASSWORD"), os.environ.get("NEO4J_DATABASE") or None)
