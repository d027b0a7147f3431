"""Spreads batches over the machine's cores or a Ray cluster, and finds the document that makes a process die."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Self, TypeVar, cast

import loky

from kbbuilder.errors import KbError, StoppedError
from kbbuilder.records import Document, Refusal
from kbbuilder.runtime.models import PLAIN_TEXT, Models
from kbbuilder.runtime.pool.process import CRASHED, DiedError
from kbbuilder.runtime.pool.ray_cluster import RayLauncher
from kbbuilder.runtime.pool.workers import POLL_SECONDS, LocalLauncher, Workers
from kbbuilder.runtime.run_log import Recording

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")
Split = Callable[[T], Iterable[tuple[Document, T]]]
"""Gives each document of a batch, with a batch of it alone."""

WORTH_PROCESSES = 150_000
"""Characters. For less, starting processes takes longer than it saves."""
BATCH_CHARS = 60_000
BATCH_DOCUMENTS = 500


class WorkerPool:
    def __init__(
        self,
        models: Models,
        processes: int | None = None,
        *,
        ray: str | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """`ray` is a cluster's address. Once `stop` is set, the next step raises `StoppedError`."""
        self.models = models
        self.stop = stop or threading.Event()
        self.run: Recording | None = None
        """Is told of crashes, and asked whether to expect one."""
        self._processes, self._ray = processes, ray
        self._workers: Workers | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        workers, self._workers = self._workers, None
        if workers:
            workers.close()

    def refresh(self) -> None:
        """Take up a changed config, gazetteer or model."""
        if not self.models.is_current():
            self.close()
            self.models = Models(self.models.folder)

    def until_stopped(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self._check_stop()
            yield item

    def map(
        self, task: Callable[[Models, T], R], batches: Iterable[T], chars: int, split: Split[T] | None = None
    ) -> Iterator[tuple[T, R]]:
        """Each batch with its result, in order. Only a few are in flight, so a slow consumer costs no memory.

        With `split`, results are lists, and a document that kills its process gets a `Refusal` there.
        """
        batches = self.until_stopped(batches)
        if not self._needs_workers(chars):
            yield from ((batch, task(self.models, batch)) for batch in batches)
            return
        workers = self._workers = self._workers or Workers(
            RayLauncher(self.models, self._ray, self._processes)
            if self._ray
            else LocalLauncher(self.models, self._cores())
        )
        threads = ThreadPoolExecutor(workers.size)
        running: deque[tuple[T, Future[R]]] = deque()
        try:
            for batch in batches:
                running.append((batch, threads.submit(self._run_with_retry, workers, task, batch, split)))
                if len(running) > 3 * workers.size:
                    yield self._finished(*running.popleft())
            while running:
                yield self._finished(*running.popleft())
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _cores(self) -> int:
        return self._processes or int(loky.cpu_count())

    def _needs_workers(self, chars: int) -> bool:
        """A small job runs in this process, unless that is likely to be the end of it."""
        if not chars:
            return False
        if self._ray or (chars >= WORTH_PROCESSES and self._cores() > 1):
            return True
        return self.run is not None and self.run.expects_crashes

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise StoppedError("stopped on request. What was committed is safe: run this again to finish")

    def _finished(self, batch: T, future: Future[R]) -> tuple[T, R]:
        self._check_stop()
        while not wait([future], POLL_SECONDS).done:
            self._check_stop()
        return batch, future.result()

    def _run_with_retry(self, workers: Workers, task: Callable[[Models, T], R], batch: T, split: Split[T] | None) -> R:
        """A document is blamed only if it kills a process twice, the second time alone, and other text does not."""
        with suppress(DiedError):
            return workers.run(task, batch)
        if workers is self._workers:
            log.warning("A worker process died; trying its documents again")
        try:
            if split is None:
                return workers.run(task, batch)
            return cast(R, [result for part in split(batch) for result in self._alone(workers, task, *part)])
        except DiedError as error:
            raise KbError(
                "worker processes keep dying, most likely for lack of memory. What was committed is safe: "
                "run this again with fewer --workers"
            ) from error

    def _alone(self, workers: Workers, task: Callable[[Models, T], R], document: Document, batch: T) -> list[object]:
        with suppress(DiedError):
            return cast(list[object], workers.run(task, batch))
        workers.run(Models.try_out, PLAIN_TEXT)
        if self.run:
            self.run.crashes += 1
        return [Refusal.of(document, CRASHED)]


def one_by_one(documents: Sequence[Document]) -> Iterator[tuple[Document, list[Document]]]:
    return ((document, [document]) for document in documents)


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
