"""Spreads batches over the machine's cores. Each process loads its models once, and none speaks to the database."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

import loky

from kbbuilder.config import Config
from kbbuilder.errors import KbError, ModelError
from kbbuilder.usecases.toolkit import Toolkit

T = TypeVar("T")
R = TypeVar("R")

WORTH_PROCESSES = 150_000
"""Characters. For less, starting processes takes longer than it saves."""
BATCH_CHARS = 60_000
BATCH_DOCUMENTS = 500
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class ModelsChangedError(ModelError):
    """A worker process found other models on disk than its parent did."""


class Crew:
    def __init__(self, toolkit: Toolkit, processes: int | None = None) -> None:
        self.toolkit = toolkit
        self._processes = processes or loky.cpu_count()
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()

    def dismiss(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def refresh(self) -> None:
        """Take up a changed config, gazetteer or model."""
        if not self.toolkit.is_current():
            self.dismiss()
            self.toolkit = Toolkit(self.toolkit.folder)

    def map(self, task: Callable[[Toolkit, T], R], batches: Iterable[T], chars: int) -> Iterator[tuple[T, R]]:
        """Each batch with its result, in order. Only a few are in flight, so a slow consumer costs no memory."""
        if self._processes == 1 or chars < WORTH_PROCESSES:
            yield from ((batch, task(self.toolkit, batch)) for batch in batches)
            return
        if self._pool is None:
            # Unlike multiprocessing, loky does not run the user's script again in each process.
            self._pool = loky.ProcessPoolExecutor(
                self._processes, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
            )
        recipe = (self.toolkit.folder, self.toolkit.config.model_dump_json(), _versions(self.toolkit))
        flying: deque[tuple[T, Future[R]]] = deque()
        try:
            for batch in batches:
                flying.append((batch, self._pool.submit(_work, recipe, task, batch)))
                if len(flying) > 3 * self._processes:
                    yield flying[0][0], flying.popleft()[1].result()
            while flying:
                yield flying[0][0], flying.popleft()[1].result()
        except BrokenExecutor as error:
            raise KbError(
                "a worker process died, most likely for lack of memory. What was committed is safe: "
                "run this again with fewer --workers"
            ) from error


def batched(items: Iterable[T], size: Callable[[T], int], chars: int = BATCH_CHARS) -> Iterator[list[T]]:
    """
    >>> list(batched(["ab", "c", "defg", "h"], len, 3))
    [['ab', 'c'], ['defg'], ['h']]
    """
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and (total + size(item) > chars or len(batch) == BATCH_DOCUMENTS):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


def _versions(toolkit: Toolkit) -> str:
    return repr(toolkit.stamp())


def _work(recipe: tuple[Path, str, str], task: Callable[[Toolkit, T], R], batch: T) -> R:
    return task(_toolkit(*recipe), batch)


@lru_cache(maxsize=1)
def _toolkit(folder: Path, config: str, versions: str) -> Toolkit:
    toolkit = Toolkit(folder, Config.model_validate_json(config))
    if _versions(toolkit) != versions:
        raise ModelsChangedError("a model or the gazetteer changed while this command started; run it again")
    return toolkit


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and die with it even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
