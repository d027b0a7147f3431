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
from kbbuilder.records import Document, arcs_of
from kbbuilder.records.arcs import neighbourhood_of
from kbbuilder.usecases.cluster import Cluster
from kbbuilder.usecases.hands import POLL_SECONDS, Hands, Machine
from kbbuilder.usecases.history import Recording
from kbbuilder.usecases.parsing import PLAIN_TEXT, refusal
from kbbuilder.usecases.process import CRASHED, DiedError
from kbbuilder.usecases.toolkit import Toolkit

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")
Split = Callable[[T], Iterable[tuple[Document, T]]]
"""Gives each document of a batch, with a batch of it alone."""

WORTH_PROCESSES = 150_000
"""Characters. For less, starting processes takes longer than it saves."""
BATCH_CHARS = 60_000
BATCH_DOCUMENTS = 500


class Crew:
    def __init__(
        self,
        toolkit: Toolkit,
        processes: int | None = None,
        *,
        ray: str | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """`ray` is a cluster's address. Once `stop` is set, the next step raises `StoppedError`."""
        self.toolkit = toolkit
        self.stop = stop or threading.Event()
        self.run: Recording | None = None
        """Is told of crashes, and asked whether to expect one."""
        self._processes, self._ray = processes, ray
        self._hands: Hands | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()

    def dismiss(self) -> None:
        hands, self._hands = self._hands, None
        if hands:
            hands.close()

    def refresh(self) -> None:
        """Take up a changed config, gazetteer or model."""
        if not self.toolkit.is_current():
            self.dismiss()
            self.toolkit = Toolkit(self.toolkit.folder)

    def until_stopped(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self._check_stop()
            yield item

    def map(
        self, task: Callable[[Toolkit, T], R], batches: Iterable[T], chars: int, split: Split[T] | None = None
    ) -> Iterator[tuple[T, R]]:
        """Each batch with its result, in order. Only a few are in flight, so a slow consumer costs no memory.

        With `split`, results are lists, and a document that kills its process gets a `Refusal` there.
        """
        batches = self.until_stopped(batches)
        if not self._needs_hands(chars):
            yield from ((batch, task(self.toolkit, batch)) for batch in batches)
            return
        hands = self._hands = self._hands or Hands(
            Cluster(self.toolkit, self._ray, self._processes) if self._ray else Machine(self.toolkit, self._cores())
        )
        threads = ThreadPoolExecutor(hands.size)
        flying: deque[tuple[T, Future[R]]] = deque()
        try:
            for batch in batches:
                flying.append((batch, threads.submit(self._see_through, hands, task, batch, split)))
                if len(flying) > 3 * hands.size:
                    yield self._landed(*flying.popleft())
            while flying:
                yield self._landed(*flying.popleft())
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _cores(self) -> int:
        return self._processes or int(loky.cpu_count())

    def _needs_hands(self, chars: int) -> bool:
        """A small job runs in this process, unless that is likely to be the end of it."""
        if not chars:
            return False
        if self._ray or (chars >= WORTH_PROCESSES and self._cores() > 1):
            return True
        return self.run is not None and self.run.expects_crashes

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise StoppedError("stopped on request. What was committed is safe: run this again to finish")

    def _landed(self, batch: T, future: Future[R]) -> tuple[T, R]:
        self._check_stop()
        while not wait([future], POLL_SECONDS).done:
            self._check_stop()
        return batch, future.result()

    def _see_through(self, hands: Hands, task: Callable[[Toolkit, T], R], batch: T, split: Split[T] | None) -> R:
        """A document is blamed only if it kills a process twice, the second time alone, and other text does not."""
        with suppress(DiedError):
            return hands.run(task, batch)
        if hands is self._hands:
            log.warning("A worker process died; trying its documents again")
        try:
            if split is None:
                return hands.run(task, batch)
            return cast(R, [result for part in split(batch) for result in self._alone(hands, task, *part)])
        except DiedError as error:
            raise KbError(
                "worker processes keep dying, most likely for lack of memory. What was committed is safe: "
                "run this again with fewer --workers"
            ) from error

    def _alone(self, hands: Hands, task: Callable[[Toolkit, T], R], document: Document, batch: T) -> list[object]:
        with suppress(DiedError):
            return cast(list[object], hands.run(task, batch))
        hands.run(_rehearse, PLAIN_TEXT)
        if self.run:
            self.run.crashes += 1
        return [refusal(document, CRASHED)]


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


def _rehearse(toolkit: Toolkit, text: str) -> None:
    """Load and use every model."""
    document = Document.of_text(text)
    arcs = list(arcs_of(document.kb_id, toolkit.analyse([document])[0]))
    for name in toolkit.extractors if arcs else ():
        toolkit.vote(name, arcs, neighbourhood_of(arcs))
