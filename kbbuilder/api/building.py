"""The methods that add and remove documents, and extract their facts."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from kbbuilder.api.folder import Folder, Paths, listed
from kbbuilder.errors import InputError
from kbbuilder.records import Document, Refusal
from kbbuilder.records.results import (
    BuildReport,
    ExtractReport,
    FoundMention,
    IngestReport,
    Prediction,
)
from kbbuilder.records.runs import Plan
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.sources import ReadOptions, read
from kbbuilder.sources.objects import Given, read_objects
from kbbuilder.usecases.building import jobs
from kbbuilder.usecases.building.dry_run import plan_removal
from kbbuilder.usecases.building.predict import predict, predict_mentions
from kbbuilder.usecases.building.spool import temporary_space
from kbbuilder.usecases.status import build_report

T = TypeVar("T")


class Building(Folder):
    def build(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        *,
        sync: bool = False,
        stop: threading.Event | None = None,
    ) -> BuildReport:
        """`ingest`, then `extract`, then the counts and the best facts. Setting `stop` raises `StoppedError`."""
        pool = self._job_pool("build", stop)
        run, extracted = jobs.build(self._connection, pool, listed(paths), options or ReadOptions(), sync)
        return build_report(self._connection.database(), pool.models, run, extracted)

    def ingest(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        *,
        sync: bool = False,
        stop: threading.Event | None = None,
    ) -> IngestReport:
        """Add or update the documents in these files and folders. An input that cannot be read is in `refused`.

        With `sync`, also remove the stored documents that these paths, or the feed in `options`, no longer hold.
        """
        return jobs.ingest_files(
            self._connection, self._job_pool("ingest", stop), listed(paths), options or ReadOptions(), sync
        )

    def plan(self, paths: Paths, options: ReadOptions | None = None, *, sync: bool = False) -> Plan:
        """What `ingest` or `build` would add, update, move and remove. Nothing is changed."""
        return jobs.plan(self._connection, self._models, listed(paths), options or ReadOptions(), sync)

    def plan_removal(self, targets: Paths, *, forget: bool = False) -> Plan:
        """What `remove` would take out. Nothing is changed."""
        return plan_removal(self._connection, self._models, listed(targets), forget)

    def ingest_documents(
        self,
        documents: Given | Iterable[Given],
        *,
        source: str = "python",
        text_column: str | None = None,
        id_column: str | None = None,
        day_first: bool | None = None,
    ) -> IngestReport:
        """Add or update texts that are not in files: strings, dicts, `Document`s, or the rows of a data frame.

        Dicts and rows are read as those of a table in a file. One with the same `source` and id replaces another.
        """
        options = ReadOptions(source, text_column, id_column, day_first=day_first)
        return jobs.ingest_documents(self._connection, self._job_pool("ingest"), read_objects(documents, options))

    def remove(self, targets: Paths, *, forget: bool = False) -> int:
        """Take out documents by id, URL, file, folder or feed, or what an imported file gave. Returns how many went.

        `forget` also erases their reviewed sentences and their names in the history, even if they were removed earlier.
        """
        return jobs.take_out(self._connection, self._job_pool("remove"), listed(targets), forget)

    def extract(self, extractor: str | None = None, *, stop: threading.Event | None = None) -> ExtractReport:
        """Label the pending arcs and update the facts. With `extractor`, only that one votes."""
        return jobs.extract(self._connection, self._job_pool("extract", stop), extractor)

    def worker(
        self, extractor: str | None = None, *, interval: float = 5, stop: threading.Event | None = None
    ) -> ExtractReport:
        """`extract` every `interval` seconds, until `stop` is set."""
        return jobs.work(self._connection, self._job_pool("worker", stop), extractor, interval)

    def predict(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        *,
        min_confidence: float | None = None,
        on_refusal: Callable[[Refusal], None] | None = None,
    ) -> Iterator[Prediction]:
        """What the extractors find in these files, with no database. Without `on_refusal`, a refusal is an error."""
        documents = _documents_in(paths, options, on_refusal)
        return self.predict_documents(documents, min_confidence=min_confidence, on_refusal=on_refusal)

    def predict_documents(
        self,
        documents: Iterable[Document | str],
        min_confidence: float | None = None,
        *,
        on_refusal: Callable[[Refusal], None] | None = None,
    ) -> Iterator[Prediction]:
        """`predict` for documents or plain strings."""
        return self._predicted(lambda pool, texts: predict(pool, texts, min_confidence), documents, on_refusal)

    def predict_mentions(
        self, paths: Paths, options: ReadOptions | None = None, *, on_refusal: Callable[[Refusal], None] | None = None
    ) -> Iterator[FoundMention]:
        """Every mention in these files, in reading order, with its type and entity. It needs no database."""
        return self.mentions_in(_documents_in(paths, options, on_refusal), on_refusal=on_refusal)

    def mentions_in(
        self, documents: Iterable[Document | str], *, on_refusal: Callable[[Refusal], None] | None = None
    ) -> Iterator[FoundMention]:
        """`predict_mentions` for documents or plain strings."""
        return self._predicted(predict_mentions, documents, on_refusal)

    def _predicted(
        self,
        work: Callable[[WorkerPool, Iterable[Document]], Iterator[T | Refusal]],
        documents: Iterable[Document | str],
        on_refusal: Callable[[Refusal], None] | None,
    ) -> Iterator[T]:
        texts = [documents] if isinstance(documents, str) else documents
        records = (Document.of_text(text) if isinstance(text, str) else text for text in texts)
        with self._pool() as pool, temporary_space():
            for result in work(pool, records):
                if isinstance(result, Refusal):
                    (on_refusal or _raise)(result)
                else:
                    yield result


def _documents_in(
    paths: Paths, options: ReadOptions | None, on_refusal: Callable[[Refusal], None] | None
) -> Iterator[Document]:
    for item in read(listed(paths), options or ReadOptions()):
        if isinstance(item, Refusal):
            (on_refusal or _raise)(item)
        elif isinstance(item, Document):
            yield item


def _raise(refusal: Refusal) -> None:
    raise InputError(str(refusal))
