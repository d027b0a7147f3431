"""The small process that runs Neo4j for as long as some command wants it, and the files that tell it so.

Who is alive is known from file locks, which the kernel frees however a process ends. No process id is ever stored, so
none can go stale. This file runs as a script and imports only the standard library, to start at once and stay small.
"""

import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from string import Template
from typing import ClassVar, Self, TypedDict

if sys.platform != "win32":
    import fcntl

POLL_SECONDS = 0.1
START_SECONDS = 1800  # Replaying the log of a large write after a crash is part of starting.
STOP_SECONDS = 120
IDLE_SECONDS = 600
PORT_ATTEMPTS = 5
_BROKEN = re.compile(
    r"^\S+ \S+ ERROR .*(Database panic|Failed to start \W?DatabaseId)"
    # Without room, it would try for ever to flush its pages.
    r"|^(Caused by: )?java\.\S+: .*(No space left on device|Disk quota exceeded)",
    re.MULTILINE,
)
_KEPT_OUTPUT = 200_000


class Lock:
    """An exclusive lock on a file. A child process holds it only if it is handed `descriptor`, even a forked one."""

    _open: ClassVar[set[int]] = set()
    _forking = threading.RLock()

    def __init__(self, path: Path, *, probe: bool = False) -> None:
        self._owner = os.getpid()
        with self._forking:
            self.descriptor = os.open(path, os.O_RDONLY if probe else os.O_RDWR | os.O_CREAT, 0o600)
            self._open.add(self.descriptor)
        try:
            fcntl.flock(self.descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB if probe else fcntl.LOCK_EX)
        except BaseException:
            self.close()
            raise

    @classmethod
    def is_held(cls, path: Path) -> bool:
        try:
            cls(path, probe=True).close()
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def close(self) -> None:
        with self._forking:
            if self._owner == os.getpid():
                self._owner = 0
                self._open.remove(self.descriptor)
                os.close(self.descriptor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @classmethod
    def _close_inherited(cls) -> None:
        while cls._open:
            os.close(cls._open.pop())
        cls._forking.release()


if sys.platform != "win32":
    os.register_at_fork(
        before=Lock._forking.acquire, after_in_parent=Lock._forking.release, after_in_child=Lock._close_inherited
    )


class Home:
    """A server's folder. Leases are taken, and starting and stopping are decided, only under the `control` lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder / "logs" / "console.log"
        self.password = folder / "password"
        self.ports_file = folder / "ports.json"
        self.databases = folder / "data" / "databases"
        self.transactions = folder / "data" / "transactions"
        self.unfinished = folder / "data" / "first-start"
        """Present until the first start ends, so while the databases hold nothing of anyone's."""
        self.loaded = folder / "data" / "first-start-after-load"
        """Present while there is a loaded graph, but the `system` database, which holds the user, is yet to be made."""
        self.scratch = folder / "data" / "copying"
        """Where a fresh copy of the store is made."""
        self.successor = folder / "data" / "compacted"
        """A whole store that has yet to be moved into the place of the old one."""
        self.control = folder / "run" / "control.lock"
        self.serving = folder / "run" / "serving.lock"
        """Held by the supervisor until it decides to stop."""
        self.store = folder / "run" / "store.lock"
        """Held until Neo4j has exited, so that the next one can wait for it."""
        self.leases = folder / "run" / "leases"
        self.kept = folder / "run" / "kept"
        self.lingering = folder / "run" / "lingering"
        """The server is wanted for `IDLE_SECONDS` from when this was last touched."""
        self.memory = folder / "run" / "memory"
        """The settings that the server was launched with."""
        self.ready = folder / "run" / "ready"
        self.failure = folder / "run" / "failure"
        self.stopped = folder / "run" / "stopped"
        """Present once Neo4j has shut down with everything written to its store."""

    def tidy(self) -> None:
        """Finishes or drops what a compaction left, even if this was cut short before. Needs the `control` lock."""
        if not (self.successor.exists() or self.scratch.exists()):
            return
        for home in (self, Home(self.scratch / "new")):
            if home.store.exists():
                Lock(home.store).close()
        if self.successor.exists():
            shutil.rmtree(self.log.parent, ignore_errors=True)  # An error's message can quote the data.
            for old in (self.databases, self.transactions):
                if (new := self.successor / old.name).exists():
                    if old.exists():
                        shutil.rmtree(old)
                    new.rename(old)
            shutil.rmtree(self.successor)
        shutil.rmtree(self.scratch, ignore_errors=True)

    def count_leases(self) -> int:
        return sum(map(Lock.is_held, self.leases.glob("*")))

    def is_wanted(self) -> bool:
        return self.kept.exists() or self.is_lingering() or self.count_leases() > 0

    def is_lingering(self) -> bool:
        try:
            return abs(time.time() - self.lingering.stat().st_mtime) < IDLE_SECONDS  # Clocks are also set back.
        except OSError:
            return False

    def ports(self) -> tuple[int, int]:
        """The Bolt and HTTP ports last chosen, or zeros."""
        try:
            ports = json.loads(self.ports_file.read_text())
            return ports["bolt"], ports["http"]
        except (FileNotFoundError, ValueError):
            return 0, 0


class Plan(TypedDict):
    command: list[str]
    conf: str
    """neo4j.conf, with $bolt and $http for the ports."""
    serving: int
    """The descriptor through which the launcher hands over the `serving` lock."""


class Output:
    """What Neo4j prints. It comes through a pipe, because what matters most is said when the disk is full."""

    def __init__(self, pipe: int, log: Path) -> None:
        os.set_blocking(pipe, False)
        self._pipe, self._log = pipe, log
        self.text = ""
        """The latest of it."""
        self.is_broken = False
        """Whether a database has failed to start, has panicked or has no room. The process runs on in each case."""

    def read(self, patience: float) -> None:
        """Takes all that has been printed, after waiting this many seconds at most for there to be any."""
        select.select([self._pipe], [], [], patience)
        with suppress(BlockingIOError):
            while chunk := os.read(self._pipe, 65536):
                self.text = self.text[-_KEPT_OUTPUT:] + chunk.decode("utf-8", "replace")
                self.is_broken |= bool(_BROKEN.search(self.text))
                with suppress(OSError), self._log.open("ab") as log:
                    log.write(chunk)


class Supervisor:
    def __init__(self, home: Home, plan: Plan) -> None:
        self.home = home
        self.plan = plan
        self.serving = os.fdopen(plan["serving"])
        self.identity = os.fstat(plan["serving"])
        self.started = False

    def run(self) -> None:
        # Should this process be killed, the pipe closes and the shell ends its process group, which includes Neo4j.
        self.watchdog = subprocess.Popen(["/bin/sh", "-c", "read _; kill -TERM 0"], stdin=subprocess.PIPE, cwd="/")
        with Lock(self.home.store) as store:
            try:
                for _ in range(PORT_ATTEMPTS):
                    status = self._serve(store)
                    if self.serving.closed or self.started or "Address already in use" not in self.output.text:
                        break
                if not self.started and not self.serving.closed:
                    self.home.failure.write_text(f"it exited with status {status}")
            except OSError as error:
                if not self.serving.closed:
                    self.home.failure.write_text(str(error))

    def _serve(self, store: Lock) -> int:
        """Runs Neo4j until it exits, breaks or is no longer wanted.

        A broken one is killed at once. Asked to stop, it would write the rest of its buffer after a half-written entry
        of the transaction log, which no recovery can then read. Killed, it recovers every committed transaction.
        """
        self._prepare()
        with subprocess.Popen(
            self.plan["command"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[store.descriptor],
        ) as neo4j:
            assert neo4j.stdout
            self.output = Output(neo4j.stdout.fileno(), self.home.log)
            try:
                self._watch(neo4j)
                # Before it has started there is nothing to save. In a moved folder it would save to the wrong place.
                if self.started and self._is_in_place() and self._is_well(neo4j, patience=0):
                    neo4j.terminate()
                    deadline = time.monotonic() + STOP_SECONDS
                    while self._is_well(neo4j) and time.monotonic() < deadline:
                        pass
            finally:
                neo4j.kill()
                neo4j.wait()
                self.output.read(0)
        if " Stopped.\n" in self.output.text and not self.output.is_broken and self._is_in_place():
            self.home.stopped.touch()
        return neo4j.returncode

    def _watch(self, neo4j: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._is_well(neo4j) and not self._resigns():
            if not self.started and " Started.\n" in self.output.text:
                self.home.unfinished.unlink(missing_ok=True)
                self.home.loaded.unlink(missing_ok=True)
                self.home.ready.touch()
                self.started = True
            if not self.started and time.monotonic() > deadline:
                raise TimeoutError(f"it gave no answer in {START_SECONDS // 60} minutes")

    def _is_well(self, neo4j: subprocess.Popen[bytes], patience: float = POLL_SECONDS) -> bool:
        self.output.read(patience)
        return not self.output.is_broken and neo4j.poll() is None

    def _prepare(self) -> None:
        home = self.home
        if home.loaded.exists() or home.unfinished.exists():
            for folder in (home.databases, home.transactions):
                shutil.rmtree(folder / "system" if home.loaded.exists() else folder, ignore_errors=True)
        elif not home.databases.exists():
            home.unfinished.touch()
        home.log.write_bytes(b"")
        bolt, http = free_ports(home.ports())
        home.ports_file.write_text(json.dumps({"bolt": bolt, "http": http}))
        (home.folder / "conf" / "neo4j.conf").write_text(Template(self.plan["conf"]).substitute(bolt=bolt, http=http))

    def _resigns(self) -> bool:
        """Gives up the `serving` lock if nobody wants the server, or if its folder was moved or deleted."""
        with ExitStack() as deciding:
            if self._is_in_place():
                deciding.enter_context(Lock(self.home.control))
                if self.home.is_wanted():
                    return False
            self.serving.close()
        return True

    def _is_in_place(self) -> bool:
        try:
            return os.path.samestat(self.identity, self.home.serving.stat())
        except OSError:
            return False


def free_ports(preferred: tuple[int, ...]) -> list[int]:
    """As many distinct loopback ports, each the preferred one if that is free."""
    ports = []
    with ExitStack() as held:
        for port in preferred:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return ports


if __name__ == "__main__":
    given = json.load(sys.stdin)
    if os.fork() == 0:  # The launcher waits for the parent, and is left with no child to reap.
        os.setsid()
        os.umask(0o077)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # The launcher may have been ignoring or blocking it.
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        Supervisor(Home(Path(sys.argv[1])), given).run()
