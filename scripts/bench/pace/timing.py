"""What the speed benchmarks share."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder import KnowledgeBase
from kbbuilder.records import Document, digest
from kbbuilder.records.stored import Parsed
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched
from kbbuilder.sources import ReadOptions, read
from kbbuilder.usecases.building.parsing import parse_new


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return round(time.perf_counter() - started, 2)


@contextmanager
def fresh(workers: int | None = None) -> Iterator[tuple[KnowledgeBase, float]]:
    """An empty knowledge base with its server running, and how long that took to start."""
    os.environ.pop("NEO4J_URI", None)
    with TemporaryDirectory() as folder, KnowledgeBase(folder, workers=workers) as kb:
        yield kb, seconds(kb.status)


def documents_in(text: Path) -> list[Document]:
    return [item for item in read([text], ReadOptions()) if isinstance(item, Document)]


def parsed_sample(text: Path, models: Models, chars: int) -> list[Parsed]:
    """Random documents with about so many characters."""
    shuffled = sorted(documents_in(text), key=lambda document: digest(document.text))
    totals = accumulate(len(document.text) for document in shuffled)
    sample = [document for document, total in zip(shuffled, totals, strict=True) if total - len(document.text) < chars]
    with WorkerPool(models) as pool:
        results = pool.map(parse_new, batched(sample, lambda document: len(document.text)), chars)
        return [each for _, batch in results for each in batch if isinstance(each, Parsed)]
