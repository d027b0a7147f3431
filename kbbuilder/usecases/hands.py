"""The processes of a crew, here or on a cluster. Each loads its models once, and none speaks to the database.

A hand has one batch at a time. So when it dies, which batch it had is known, and no other is lost.
"""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Protocol, TypeVar

from kbbuilder.config import Config
from kbbuilder.errors import KbError, ModelError, StoppedError
from kbbuilder.usecases.process import DiedError, GoneError, Process
from kbbuilder.usecases.toolkit import Toolkit

T = TypeVar("T")
R = TypeVar("R")
Versions = frozenset[tuple[str, str]]

POLL_SECONDS = 0.2
PATIENCE_SECONDS = 600
"""How long to wait with no hand at all, as for a cluster to grow or to free a core."""


class ModelsChangedError(ModelError):
    """A worker process found other models on disk than its parent did."""


class Hand(Protocol):
    def run(self, task: Callable[[Toolkit, T], R], batch: T) -> R:
        """Raises what the task does, or `DiedError`."""

    def close(self) -> None: ...


class Employer(Protocol):
    size: int
    """How many hands are worth having."""

    def hire(self, ready: Callable[[Hand], None]) -> Hand:
        """Returns at once, and calls `ready` when the hand can take work, which on a full cluster is never."""

    def close(self) -> None: ...


class Hands:
    """Gives each caller, from any thread, a free hand. They are hired as needed, and the dead are replaced."""

    def __init__(self, employer: Employer) -> None:
        self.size = employer.size
        self._employer = employer
        self._hired: set[Hand] = set()
        self._free: queue.LifoQueue[Hand] = queue.LifoQueue()
        self._lock = threading.Lock()
        self._callers = self._working = 0
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed, hired, self._hired = True, self._hired, set()
        for hand in hired:
            hand.close()
        self._employer.close()

    def run(self, task: Callable[[Toolkit, T], R], batch: T) -> R:
        for _ in range(self.size):  # A lost node takes its idle hands with it.
            with suppress(GoneError):
                return self._run(task, batch)
        return self._run(task, batch)

    def _run(self, task: Callable[[Toolkit, T], R], batch: T) -> R:
        hand, died = self._take(), False
        try:
            return hand.run(task, batch)
        except DiedError:
            died = True
            raise
        finally:
            with self._lock:
                self._callers -= 1
                self._working -= 1
                if not died:
                    self._free.put(hand)
                elif hand in self._hired:
                    self._hired.remove(hand)
                    hand.close()

    def _take(self) -> Hand:
        with self._lock:
            self._callers += 1
        idle_since = time.monotonic()
        while time.monotonic() - idle_since < PATIENCE_SECONDS:
            with self._lock:
                if self._closed:
                    raise StoppedError("the crew was dismissed")
                if len(self._hired) < min(self._callers, self.size):
                    self._hired.add(self._employer.hire(self._free.put))
                if self._working:
                    idle_since = time.monotonic()
            try:
                hand = self._free.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            with self._lock:
                self._working += 1
            return hand
        raise KbError(f"the cluster has had no free CPU for {PATIENCE_SECONDS // 60} minutes; see `ray status`")


class Machine:
    """Hires this machine's cores."""

    def __init__(self, toolkit: Toolkit, size: int) -> None:
        self.size = size
        self._recipe = (toolkit.folder, toolkit.config.model_dump_json(), versions_of(toolkit))

    def hire(self, ready: Callable[[Hand], None]) -> Hand:
        ready(hand := _Core(self._recipe))
        return hand

    def close(self) -> None:
        pass


class _Core(Process):
    def __init__(self, recipe: tuple[Path, str, Versions]) -> None:
        super().__init__()
        self._recipe = recipe

    def run(self, task: Callable[[Toolkit, T], R], batch: T) -> R:
        result: R = self.call(_work, self._recipe, task, batch)
        return result


def versions_of(toolkit: Toolkit) -> Versions:
    """Two toolkits that agree on these give the same results."""
    return frozenset({"kbbuilder": version("kbbuilder"), "spaCy": version("spacy"), **toolkit.stamp()}.items())


def _work(recipe: tuple[Path, str, Versions], task: Callable[[Toolkit, T], R], batch: T) -> R:
    return task(_toolkit(*recipe), batch)


@lru_cache(maxsize=1)
def _toolkit(folder: Path, config: str, versions: Versions) -> Toolkit:
    toolkit = Toolkit(folder, Config.model_validate_json(config))
    if versions_of(toolkit) != versions:
        raise ModelsChangedError("a model or the gazetteer changed while this command started; run it again")
    return toolkit
