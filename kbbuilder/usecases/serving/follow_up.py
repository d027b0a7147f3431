"""Makes the facts follow a change, by labelling the documents that it touched and none that a build has yet to do.

That runs in a thread, which a request waits for only briefly: a merge of two hubs touches any number of documents.
What is unfinished when the server stops is pending, like any other work.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from kbbuilder.errors import KbError, StoppedError
from kbbuilder.graph import Database, Transaction, arcs, documents, ingestion, pending
from kbbuilder.records.stamps import ARCS, INFERENCE, PARTIAL, Stamp, lacks, without, without_neighbours
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched
from kbbuilder.usecases.building.extract import PASS_SIZE, Extraction
from kbbuilder.usecases.building.known_facts import link_known_facts

log = logging.getLogger(__name__)

T = TypeVar("T")
Sizes = Mapping[str, int]
"""The lengths of some documents, by `kb_id`."""

WAIT_SECONDS = 4.0


class FollowUp:
    def __init__(self, database: Database, models: Callable[[], Models]) -> None:
        self._database, self._models = database, models
        self._threads, self._stop = ThreadPoolExecutor(4), threading.Event()
        self._running: set[Future[None]] = set()
        self._is_alone = False
        """Nothing was pending before the changes in hand, so no build will come for what they leave."""
        self.failure: str | None = None

    @property
    def is_working(self) -> bool:
        return not all(each.done() for each in self._running.copy())

    def is_anything_pending(self) -> bool:
        return self._is_lacking(self._models().stamp())

    def _is_lacking(self, wanted: Stamp) -> bool:
        return self._database.read(lambda tx: any(lacks(stamp, wanted) for stamp in pending.stamps(tx)))

    def write(self, change: Callable[[Transaction], tuple[T, Sizes]]) -> T:
        """Commit a change, which gives its result and the documents that it touched."""
        with self.changing() as touched:
            result, sizes = self._database.write(change)
            touched.update(sizes)
        return result

    @contextmanager
    def changing(self) -> Iterator[dict[str, int]]:
        """Around a change, which adds the documents that it has touched and not labelled."""
        claim_graph(self._database, self._models())
        if not self.is_working:
            self._is_alone = not self.is_anything_pending()
        touched: dict[str, int] = {}
        yield touched
        self.failure = None
        self._running.add(work := self._threads.submit(self._follow, touched))
        work.add_done_callback(self._running.discard)
        wait([work], WAIT_SECONDS)

    def close(self) -> None:
        self._stop.set()
        self._threads.shutdown(cancel_futures=True)

    def _follow(self, sizes: Sizes) -> None:
        try:
            pool = WorkerPool(self._models(), 1, stop=self._stop)
            extraction = Extraction(self._database, pool)
            for ids in pool.until_stopped(batched(sizes, sizes.__getitem__)):
                self._link(ids)
                extraction.finish({kb_id: sizes[kb_id] for kb_id in ids})
            link_known_facts(self._database, pool.models)
            while self._is_alone and not extraction.report().refused and (around := self._around(pool.models.stamp())):
                extraction.finish(around)
            if refused := extraction.report().refused:
                self.failure = str(refused[0])
        except StoppedError:
            pass
        except Exception as error:
            self.failure = str(error) if isinstance(error, KbError) else repr(error)
            log.warning("The facts could not follow a change: %s. Run `kbbuilder extract`", self.failure)

    def _around(self, wanted: Stamp) -> Sizes:
        """The documents whose inferences a change has put out of date, unless a build has begun, which does them."""
        if self._is_lacking(without(without_neighbours(wanted), INFERENCE)):
            return {}
        return self._database.read(pending.find, lambda stamp: lacks(stamp, wanted), PASS_SIZE)

    def _link(self, ids: list[str]) -> None:
        states = self._database.read(documents.states, ids)
        if unlinked := [kb_id for kb_id, state in states.items() if ARCS not in state.stamp]:
            self._database.write(ingestion.relink, unlinked)
        if any(state.stamp.get(ARCS) == PARTIAL for state in self._database.read(documents.states, ids).values()):
            arcs.complete(self._database)
