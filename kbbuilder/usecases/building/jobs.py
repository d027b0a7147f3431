"""The commands that run unattended. Each is recorded as a run, however it ends."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kbbuilder.errors import ConfigError, InputError, ServerError, StoppedError, StrangerError, UnavailableError
from kbbuilder.records import Document, Refusal
from kbbuilder.records.results import ExtractReport, IngestReport
from kbbuilder.records.runs import Plan
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.process import CrashGuard
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.run_log import Recording
from kbbuilder.sources import ReadOptions, read
from kbbuilder.usecases.building.dry_run import plan_ingest
from kbbuilder.usecases.building.extract import Extraction
from kbbuilder.usecases.building.forget import forget, name_survivors_of_removal
from kbbuilder.usecases.building.ingest import ingest
from kbbuilder.usecases.building.known_facts import link_known_facts
from kbbuilder.usecases.building.remove import aim, remove
from kbbuilder.usecases.building.spool import temporary_space
from kbbuilder.usecases.building.sync import Place

log = logging.getLogger(__name__)

RESTART_SECONDS = 60


def build(
    connection: Connection, pool: WorkerPool, paths: Sequence[str], options: ReadOptions, sync: bool
) -> tuple[Recording, ExtractReport]:
    with pool, _recorded(connection, pool, "build", _folders(paths, options)) as run:
        _ingest_files(connection, pool, run, paths, options, sync)
        extracted = Extraction(connection.database(), pool).run(run)
    return run, extracted


def ingest_files(
    connection: Connection, pool: WorkerPool, paths: Sequence[str], options: ReadOptions, sync: bool
) -> IngestReport:
    with pool, _recorded(connection, pool, "ingest", _folders(paths, options)) as run:
        _ingest_files(connection, pool, run, paths, options, sync)
    return run.ingested


def plan(connection: Connection, models: Models, paths: Sequence[str], options: ReadOptions, sync: bool) -> Plan:
    with closing(CrashGuard()) as guard:
        return plan_ingest(connection, models, read(sorted(paths), options, guard), _places(paths, options), sync)


def ingest_documents(connection: Connection, pool: WorkerPool, documents: Iterable[Document | Refusal]) -> IngestReport:
    with pool, _recorded(connection, pool, "ingest") as run:
        ingest(connection, pool, run, documents)
    return run.ingested


def take_out(connection: Connection, pool: WorkerPool, targets: Sequence[str], erase: bool) -> int:
    with pool, _recorded(connection, pool, "remove") as run:
        database = connection.database()
        claim_graph(database, pool.models)
        aimed = aim(database, targets, erase)
        loss = remove(database, aimed)
        run.ingested.removed, run.ingested.updated = len(loss.removed), len(loss.replaced)
        if loss.replaced:
            Extraction(database, pool).run(run)
        link_known_facts(database, pool.models)
        if erase:
            Extraction(database, pool).relabel(forget(database, pool.models, loss, aimed.names))
        else:
            name_survivors_of_removal(database, loss)
    return run.ingested.removed


def extract(connection: Connection, pool: WorkerPool, extractor: str | None) -> ExtractReport:
    extraction = Extraction(connection.database(), pool, extractor)
    with pool, _recorded(connection, pool, "extract") as run:
        return extraction.run(run)


def work(connection: Connection, pool: WorkerPool, extractor: str | None, interval: float) -> ExtractReport:
    """Poll until told to stop. Each poll that finds work is a run. Once it has started, it waits out what can mend."""
    extraction = Extraction(connection.database(create=True), pool, extractor)
    claim_graph(connection.database(), pool.models)
    complaint = ""
    with pool, suppress(StoppedError):
        while True:
            try:
                extraction.reconnect(connection.database())
                with _recorded(connection, pool, "worker", if_busy=True) as run:
                    run.expects_crashes = True  # One document must not put a service into a loop of restarts.
                    extraction.run(run)
                if complaint:
                    log.info("Working again")
                complaint = ""
            except (ConfigError, InputError, StrangerError, UnavailableError, ServerError) as error:
                if complaint != str(error):
                    log.warning("Waiting for this to be mended: %s", complaint := str(error))
                if isinstance(error, UnavailableError | ServerError):
                    connection.close()
                if isinstance(error, ServerError):  # Each try starts Java.
                    pool.stop.wait(RESTART_SECONDS)
            if pool.stop.wait(interval):
                break
    return extraction.report()


@contextmanager
def _recorded(
    connection: Connection, pool: WorkerPool, command: str, places: Iterable[str] = (), *, if_busy: bool = False
) -> Iterator[Recording]:
    with Recording(connection, command, places, if_busy=if_busy) as run, temporary_space():
        pool.run = run
        yield run


def _ingest_files(
    connection: Connection, pool: WorkerPool, run: Recording, paths: Sequence[str], options: ReadOptions, sync: bool
) -> None:
    with closing(CrashGuard()) as guard:
        ingest(connection, pool, run, read(sorted(paths), options, guard), _places(paths, options), sync)


def _places(paths: Sequence[str], options: ReadOptions) -> list[Place]:
    if options.source:
        return [Place.of_feed(options.source)]
    return [Place.of_path(path) for path in sorted(paths) if path != "-"]


def _folders(paths: Sequence[str], options: ReadOptions) -> list[str]:
    """What history keeps of the inputs. A file's name may tell too much once its document has been removed."""
    places = [Path(place.source) for place in _places(paths, options)]
    return [str(place.parent if place.is_absolute() and place.is_file() else place) for place in places]
