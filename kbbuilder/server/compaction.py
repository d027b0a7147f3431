"""A fresh store for a stopped server. Neo4j frees deleted records without wiping them, and Community cannot compact.

Two private servers run in a scratch folder, on ports that no client knows: one on the old store, one on an empty store.
The caller copies from one to the other. The old graph stays as it is until one rename has made the new one final.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from kbbuilder.config import ServerSettings
from kbbuilder.errors import ServerError
from kbbuilder.server.local import Address, LocalServer
from kbbuilder.server.supervisor import Home

Copy = Callable[[Address, Address], None]


@contextmanager
def fresh_copy(server: LocalServer, settings: ServerSettings, copy: Copy) -> Iterator[Home]:
    """Yields the home of the copy, whose server has stopped, while `server` is offline. Then the copy is deleted."""
    home = Home(server.folder)
    if home.loaded.exists():  # It has no user to log in as until it has started.
        server.wait()
    with server.offline():
        if home.unfinished.exists() or not home.databases.exists():
            raise ServerError(f"the Neo4j in {home.folder} has never started, so it has no graph")
        old, new = Home(home.scratch / "old"), Home(home.scratch / "new")
        try:
            _prepare(home, old, new)
            _run(LocalServer(old.folder, settings), LocalServer(new.folder, settings), copy)
            if not new.stopped.exists():
                raise ServerError("Neo4j could not finish writing the copy of the graph; check the free disk space")
            yield new
        finally:
            home.tidy()


def replace_store(server: LocalServer, new: Home) -> None:
    """Inside `fresh_copy`. Once the rename is done, `Home.tidy` finishes this, in whichever command comes next."""
    new.databases.parent.rename(Home(server.folder).successor)


def _prepare(home: Home, old: Home, new: Home) -> None:
    for each in (old, new):
        each.databases.parent.mkdir(parents=True)
        shutil.copy(home.password, each.password)
    old.store.parent.mkdir()
    old.store.symlink_to(home.store)  # Should this command be killed, the next server waits for this one to exit.
    old.databases.symlink_to(home.databases)
    old.transactions.symlink_to(home.transactions)
    shutil.copytree(home.databases / "system", new.databases / "system")  # The users and their passwords.
    shutil.copytree(home.transactions / "system", new.transactions / "system")


def _run(old: LocalServer, new: LocalServer, copy: Copy) -> None:
    with ExitStack() as running:
        for each in (old, new):
            running.callback(each.release)
            each.acquire()
        copy(old.wait(), new.wait())
