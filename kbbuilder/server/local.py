"""A knowledge base's own Neo4j, as a command sees it: take a lease, wait for the address, give the lease back.

Any number of commands share one server. supervisor.py stops it when the last lease is gone, unless it is kept or
lingers.
"""

import json
import logging
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import IO

from kbbuilder.config import ServerSettings
from kbbuilder.errors import ServerError
from kbbuilder.server import admin, java, supervisor
from kbbuilder.server.browser import OWN_STYLE, furnished_jar, login_commands
from kbbuilder.server.class_archive import class_archive, unsigned
from kbbuilder.server.jars import apoc_jars, neo4j_jars
from kbbuilder.server.password import USERNAME, ensure_password, read_password
from kbbuilder.server.supervisor import POLL_SECONDS, Home, Lock, Plan

log = logging.getLogger(__name__)

SERVER_FOLDER = "neo4j"
"""In a knowledge base's folder."""
_LAUNCHES = 3
_LEAST_FREE_BYTES = 16_000_000
_LOGGING = "server-logs.xml"


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    http: str


class LocalServer:
    """The server in `folder`. Each object holds at most one lease, until `release` or the end of its process."""

    def __init__(self, folder: Path, settings: ServerSettings) -> None:
        self._home = Home(folder.resolve())
        self._settings = settings
        self._lease: Lock | None = None
        self._memory = f"{settings.heap} {settings.page_cache}"
        self.folder = self._home.folder
        self.password_file = self._home.password

    @property
    def exists(self) -> bool:
        """Whether this knowledge base has ever had a server."""
        with self._reporting():
            return self.password_file.exists() or self._home.databases.exists()

    def acquire(self) -> None:
        """Takes a lease, and fetches and launches the server if none runs. Does not wait for it to answer."""
        if sys.platform == "win32":
            raise ServerError("the local Neo4j needs Linux, macOS or WSL; on Windows, set NEO4J_URI to a server")
        home = self._home
        jars = neo4j_jars(self._settings.maven_mirror)
        with self._reporting():
            self._make_home()
            if home.is_lingering() and not (home.memory.exists() and home.memory.read_text() == self._memory):
                home.lingering.unlink(missing_ok=True)  # New settings do not wait for the idle minutes.
                self._await_exit()
            with Lock(home.control):
                for lease in home.leases.iterdir():
                    if not Lock.is_held(lease):
                        lease.unlink()
                if not Lock.is_held(home.serving):
                    self._launch(jars)
                self._lease = self._lease or Lock(home.leases / secrets.token_hex(8))

    def wait(self) -> Address:
        """Blocks until the server answers. One that was killed after it had started is launched again."""
        if self._lease is None:
            self.acquire()
        with self._reporting():
            for _ in range(_LAUNCHES):
                while Lock.is_held(self._home.serving):
                    if address := self.address():
                        return address
                    time.sleep(POLL_SECONDS)
                if self._home.failure.exists():
                    break
                self.acquire()
            raise ServerError(f"Neo4j did not start: {self._cause()} (its log is {self._home.log})")

    def release(self) -> None:
        """Drops the lease. The last one out returns when the server has stopped, unless it is kept."""
        if self._lease is not None:
            self._lease.close()
            self._lease = None
            self._await_exit()

    def linger(self) -> bool:
        """Lets the server outlive this lease by `IDLE_SECONDS`. Returns whether it would otherwise have stopped."""
        home = self._home
        with suppress(OSError):
            if self._lease and home.ready.exists() and Lock.is_held(home.serving) and not home.kept.exists():
                was_lingering = home.is_lingering()
                home.lingering.touch()
                return not was_lingering
        return False

    def start(self) -> Address:
        """Runs the server and keeps it running until `stop`."""
        had_lease = self._lease is not None
        try:
            self.acquire()
            address = self.wait()
            with self._reporting():
                self._home.kept.touch()
            return address
        finally:
            if not had_lease:
                self.release()

    def stop(self) -> bool:
        """Stops the server; False if none was running. Other commands that are using it are never cut off."""
        home = self._home
        with self._reporting():
            running = Lock.is_held(home.serving)
            home.kept.unlink(missing_ok=True)
            home.lingering.unlink(missing_ok=True)
            self.release()
            if running and (others := home.count_leases()):
                users = "another command" if others == 1 else f"{others} other commands"
                raise ServerError(
                    f"Neo4j is in use by {users}, such as a build or a worker; it stops when none is left"
                )
            self._await_exit()
        return running

    def address(self) -> Address | None:
        """Where the server answers, if it does now."""
        home = self._home
        with self._reporting():
            if not home.control.exists():
                return None
            with Lock(home.control):
                if not (Lock.is_held(home.serving) and home.ready.exists()):
                    return None
                bolt, http = home.ports()
            try:
                socket.create_connection(("127.0.0.1", bolt), timeout=5).close()
            except OSError:
                return None
            password = read_password(self.password_file)
        return Address(f"bolt://127.0.0.1:{bolt}", USERNAME, password, f"http://127.0.0.1:{http}")

    @contextmanager
    def offline(self) -> Iterator[None]:
        """Stops the server, and makes other commands wait to start it. One that was kept runs again afterwards."""
        home = self._home
        self.release()
        self._make_home()
        was_kept = False
        try:
            while True:
                with Lock(home.control):
                    if home.count_leases():
                        raise ServerError(
                            "Neo4j is in use by another command, such as a build or a worker; stop it first"
                        )
                    if not Lock.is_held(home.serving):
                        Lock(home.store).close()  # Waits for the last one to exit.
                        home.tidy()
                        yield
                        return
                    was_kept |= home.kept.exists()
                    home.kept.unlink(missing_ok=True)
                    home.lingering.unlink(missing_ok=True)
                self._await_exit()
        finally:
            if was_kept:
                self.start()

    def lack_of_room(self) -> str | None:
        """What to tell the user, if the server's disk is full."""
        with suppress(OSError):
            if (free := shutil.disk_usage(self.folder).free) < _LEAST_FREE_BYTES:
                return (
                    f"the disk that holds {self.folder} is full ({free / 1e6:.0f} MB are free). "
                    "What was committed is safe: make room, then run this again"
                )
        return None

    def dump(self, store: Home, out: IO[bytes]) -> None:
        """Writes the stopped `store` in Neo4j's own format."""
        admin.dump(neo4j_jars(self._settings.maven_mirror), store, out)

    def stage(self, unpacked: Path, scratch: Path) -> dict[Path, Path]:
        """Makes a store in `scratch` from the dump in `unpacked`. Returns what it is to replace, while `offline`."""
        admin.load(neo4j_jars(self._settings.maven_mirror), unpacked, staged := Home(scratch))
        return {self._home.databases.parent: staged.databases.parent}

    def _make_home(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        self._home.leases.mkdir(parents=True, exist_ok=True)
        if not (ignore := self.folder / ".gitignore").exists():
            ignore.write_text("*\n")

    def _launch(self, jars: list[Path]) -> None:
        home = self._home
        home.tidy()
        if advice := self.lack_of_room():
            raise ServerError(f"Neo4j cannot start: {advice}")
        log.info("Starting Neo4j")
        for stale in (home.kept, home.lingering, home.ready, home.failure, home.stopped, home.log):
            stale.unlink(missing_ok=True)
        home.memory.write_text(self._memory)
        for name in ("conf", "logs"):
            (home.folder / name).mkdir(exist_ok=True)
        ensure_password(self.password_file, home)
        browser, on_login = furnished_jar(jars), login_commands(home.folder.with_name(OWN_STYLE))
        # The jar with our files stands in for Browser's own. It varies, so it follows those that are archived.
        archived = [unsigned(jar) for jar in jars if not jar.name.startswith("neo4j-browser-")] + self._install_apoc()
        command = java.server_command([*archived, browser], class_archive(archived), home.folder, self._settings.heap)
        (home.folder / "conf" / _LOGGING).write_bytes(files(__package__).joinpath(_LOGGING).read_bytes())
        conf = Template(files(__package__).joinpath("neo4j.conf").read_text("utf-8"))
        with Lock(home.serving) as serving, home.log.with_name("supervisor.log").open("wb") as errors:
            plan = Plan(
                command=command,
                conf=conf.safe_substitute(page_cache=self._settings.page_cache, on_login=on_login),
                serving=serving.descriptor,
            )
            subprocess.run(
                [sys.executable, "-I", "-S", supervisor.__file__, home.folder],
                input=json.dumps(plan).encode(),
                stdout=errors,
                stderr=errors,
                pass_fds=[serving.descriptor],
                cwd=home.folder,
                env=java.environment(),
                check=True,
            )

    def _install_apoc(self) -> list[Path]:
        """Neo4j finds its procedures only among the plugins, and can start them only if it is on the classpath too."""
        jars, plugins = apoc_jars(self._settings.maven_mirror), self.folder / "plugins"
        plugins.mkdir(exist_ok=True)
        for old in plugins.glob("apoc-co*.jar"):
            old.unlink()
        for jar in jars:
            shutil.copy(jar, plugins)
        return jars

    def _await_exit(self) -> None:
        home = self._home
        while (Lock.is_held(home.serving) or Lock.is_held(home.store)) and not home.is_wanted():
            time.sleep(POLL_SECONDS / 2)

    def _cause(self) -> str:
        """The innermost cause in the log, or else its first error, or else what the supervisor saw."""
        home = self._home
        if advice := self.lack_of_room():
            return advice
        output = home.log.read_text("utf-8", "replace") if home.log.exists() else ""
        causes = re.findall(r"^Caused by: (.+)", output, re.MULTILINE)
        errors = re.findall(
            r"^(?:\S+ \S+ ERROR +|Error occurred during initialization of VM\n)(.+)", output, re.MULTILINE
        )
        cause = [*causes[-1:], *errors, home.failure.read_text() if home.failure.exists() else "it keeps being killed"][
            0
        ]
        if re.search("memory|heap", cause, re.IGNORECASE):
            return f"{cause.rstrip('.')}. See server.heap and server.page_cache in kbbuilder.toml"
        return str(cause)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, subprocess.CalledProcessError) as error:
            raise ServerError(f"cannot use the local Neo4j in {self._home.folder}: {error}") from error
