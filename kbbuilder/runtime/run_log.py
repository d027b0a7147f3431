"""Records each run that can change the graph.

A killed run cannot say so. It is known by its process being gone, or from another machine by its falling silent.
"""

import os
import socket
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import psutil

from kbbuilder.errors import DatabaseError, KbError, ServerError, StoppedError, UsageError
from kbbuilder.graph import Database, runs
from kbbuilder.records import digest
from kbbuilder.records.results import ExtractReport, IngestReport
from kbbuilder.records.runs import Outcome, Run
from kbbuilder.runtime.connection import Connection
from kbbuilder.sources import storable

BEAT_SECONDS = 20
SILENT_SECONDS = 6 * BEAT_SECONDS
_PLACES = 5
_MESSAGE_CHARS = 500


class Recording:
    """Around a command. The run is written when the command first uses the database, so it starts no server early."""

    def __init__(
        self, connection: Connection, command: str, places: Iterable[str] = (), *, if_busy: bool = False
    ) -> None:
        """With `if_busy`, nothing is recorded unless `begin` is called or a fact changes."""
        self._connection, self._command, self._if_busy = connection, command, if_busy
        self._places = sorted({storable(place) for place in places})[:_PLACES]
        self._kb_id = digest("run", uuid.uuid4().hex)
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._timings: dict[str, float] = {}
        self._outcome: Outcome = "running"
        self._error: str | None = None
        self._database: Database | None = None
        self._journal = runs.Journal(self._kb_id, self._describe)
        self._over = threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)
        self.ingested, self.extracted = IngestReport(), ExtractReport()
        self.gained = self.lost = self.crashes = 0

    def __enter__(self) -> Self:
        self._connection.on_use = self._attach
        try:
            if self._connection.is_connected:
                self._connection.database()
        except BaseException:
            self._detach()
            self._journal.close()
            raise
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._detach()
        try:
            if error is None:
                self._finish("done")
                self.gained, self.lost = self._journal.totals()
            elif self._can_record(error):
                self._error = _short(str(error) if isinstance(error, KbError | OSError) else type(error).__name__)
                with suppress(KbError), self._connection.despite_config():
                    self._finish("stopped" if isinstance(error, StoppedError | KeyboardInterrupt) else "failed")
        finally:
            self._journal.close()

    def _can_record(self, error: BaseException) -> bool:
        """A job that failed early is recorded too, unless that would make a knowledge base or fail the same way."""
        if self._database:
            return True
        if isinstance(error, DatabaseError | ServerError | UsageError | StoppedError | KeyboardInterrupt):
            return False
        return self._connection.exists

    def begin(self) -> None:
        if not self._journal.is_written:
            self._connection.database().note(self._journal.write)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self._timings = self._timings | {name: round(self._timings.get(name, 0) + time.monotonic() - start, 3)}

    @cached_property
    def expects_crashes(self) -> bool:
        """Whether this command's last run was killed, perhaps by a document, or found one that kills."""
        latest = self._connection.database().read(runs.latest, runs.KEPT, _is_alive, command=self._command)
        last = next((run for run in latest if run.outcome in ("done", "killed")), None)
        return last is not None and (last.outcome == "killed" or last.crashes > 0)

    def _attach(self, database: Database) -> None:
        if self._database is None:
            self._database, database.journal = database, self._journal
            self._heart.start()
            if not self._if_busy:
                self.begin()

    def _detach(self) -> None:
        self._connection.on_use = None
        self._over.set()
        if self._heart.is_alive():
            self._heart.join()
        if self._database:
            self._database.journal = None

    def _beat(self) -> None:
        while not self._over.wait(BEAT_SECONDS):
            if self._database and self._journal.is_written:
                with suppress(KbError):
                    self._database.note(self._journal.write)

    def _finish(self, outcome: Outcome) -> None:
        self._outcome = outcome
        if self._journal.is_written or not self._if_busy:
            # Whoever removes a document by name wants no trace of what it said.
            self._connection.database().note(self._journal.finish, list_lost=self._command != "remove")

    def _describe(self) -> dict[str, Any]:
        refused = [*self.ingested.refused, *self.extracted.refused]
        return {
            "command": self._command,
            "places": self._places,
            "host": socket.gethostname(),
            "process": f"{_machine()} {os.getpid()}",
            "started": self._started.isoformat(timespec="milliseconds"),
            "seconds": round(time.monotonic() - self._clock, 3),
            "timings": self._timings,
            "outcome": self._outcome,
            "error": self._error,
            **{
                name: getattr(self.ingested, name)
                for name in ("added", "updated", "unchanged", "removed", "moved", "arcs")
            },
            "labelled": self.extracted.labelled,
            "refused": len(refused),
            "crashes": self.crashes,
            "refusals": [_short(str(refusal)) for refusal in refused[: runs.LISTED]],
        }


def last_runs(database: Database, limit: int, *, with_facts: bool = False) -> list[Run]:
    return database.read(runs.latest, limit, _is_alive, with_facts=with_facts)


def _is_alive(process: str, silence: float) -> bool:
    machine, pid = process.split()
    if silence > SILENT_SECONDS:
        return False
    try:
        return machine != _machine() or psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


def _machine() -> str:
    """The same for processes that can see each other. Containers may share a host name, but not their process ids."""
    namespace = Path("/proc/self/ns/pid")
    return digest(socket.gethostname(), namespace.stat().st_ino if namespace.exists() else None, length=12)


def _short(message: str) -> str:
    return storable(message[:_MESSAGE_CHARS])
