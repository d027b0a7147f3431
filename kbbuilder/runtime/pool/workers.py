"""The processes of a pool, here or on a cluster. Each loads its models once, and none speaks to the database.

A worker has one batch at a time. So when it dies, which batch it had is known, and no other is lost.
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
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.process import DiedError, GoneError, Process

T = TypeVar("T")
R = TypeVar("R")
Versions = frozenset[tuple[str, str]]

POLL_SECONDS = 0.2
PATIENCE_SECONDS = 600
"""How long to wait with no worker at all, as for a cluster to grow or to free a core."""


class ModelsChangedError(ModelError):
    """A worker process found other models on disk than its parent did."""


class Worker(Protocol):
    def run(self, task: Callable[[Models, T], R], batch: T) -> R:
        """Raises what the task does, or `DiedError`."""

    def close(self) -> None: ...


class Launcher(Protocol):
    size: int
    """How many workers are worth having."""

    def launch(self, ready: Callable[[Worker], None]) -> Worker:
        """Returns at once, and calls `ready` when the worker can take work, which on a full cluster is never."""

    def close(self) -> None: ...


class Workers:
    """Gives each caller, from any thread, a free worker. They are launched as needed, and the dead are replaced."""

    def __init__(self, launcher: Launcher) -> None:
        self.size = launcher.size
        self._launcher = launcher
        self._launched: set[Worker] = set()
        self._free: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._lock = threading.Lock()
        self._callers = self._working = 0
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed, launched, self._launched = True, self._launched, set()
        for worker in launched:
            worker.close()
        self._launcher.close()

    def run(self, task: Callable[[Models, T], R], batch: T) -> R:
        for _ in range(self.size):  # A lost node takes its idle workers with it.
            with suppress(GoneError):
                return self._run(task, batch)
        return self._run(task, batch)

    def _run(self, task: Callable[[Models, T], R], batch: T) -> R:
        worker, died = self._take(), False
        try:
            return worker.run(task, batch)
        except DiedError:
            died = True
            raise
        finally:
            with self._lock:
                self._callers -= 1
                self._working -= 1
                if not died:
                    self._free.put(worker)
                elif worker in self._launched:
                    self._launched.remove(worker)
                    worker.close()

    def _take(self) -> Worker:
        with self._lock:
            self._callers += 1
        idle_since = time.monotonic()
        while time.monotonic() - idle_since < PATIENCE_SECONDS:
            with self._lock:
                if self._closed:
                    raise StoppedError("the worker pool was closed")
                if len(self._launched) < min(self._callers, self.size):
                    self._launched.add(self._launcher.launch(self._free.put))
                if self._working:
                    idle_since = time.monotonic()
            try:
                worker = self._free.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            with self._lock:
                self._working += 1
            return worker
        raise KbError(f"the cluster has had no free CPU for {PATIENCE_SECONDS // 60} minutes; see `ray status`")


class LocalLauncher:
    """Launches workers as processes on this machine."""

    def __init__(self, models: Models, size: int) -> None:
        self.size = size
        self._recipe = (models.folder, models.config.model_dump_json(), versions_of(models))

    def launch(self, ready: Callable[[Worker], None]) -> Worker:
        ready(worker := _LocalWorker(self._recipe))
        return worker

    def close(self) -> None:
        pass


class _LocalWorker(Process):
    def __init__(self, recipe: tuple[Path, str, Versions]) -> None:
        super().__init__()
        self._recipe = recipe

    def run(self, task: Callable[[Models, T], R], batch: T) -> R:
        result: R = self.call(_work, self._recipe, task, batch)
        return result


def versions_of(models: Models) -> Versions:
    """Two toolkits that agree on these give the same results."""
    return frozenset({"kbbuilder": version("kbbuilder"), "spaCy": version("spacy"), **models.stamp()}.items())


def _work(recipe: tuple[Path, str, Versions], task: Callable[[Models, T], R], batch: T) -> R:
    return task(_models(*recipe), batch)


@lru_cache(maxsize=1)
def _models(folder: Path, config: str, versions: Versions) -> Models:
    models = Models(folder, Config.model_validate_json(config))
    if versions_of(models) != versions:
        raise ModelsChangedError("a model or the gazetteer changed while this command started; run it again")
    return models
