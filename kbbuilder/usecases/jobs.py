"""The commands that run unattended. Each is recorded as a run, however it ends."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kbbuilder.errors import ConfigError, InputError, ServerError, StoppedError, UnavailableError
from kbbuilder.records import Document
from kbbuilder.records.results import BuildReport, ExtractReport, IngestReport
from kbbuilder.records.runs import Plan
from kbbuilder.sources import ReadOptions, read, source_of, storable
from kbbuilder.usecases import queries
from kbbuilder.usecases.crew import Crew
from kbbuilder.usecases.extract import Extraction
from kbbuilder.usecases.history import Recording
from kbbuilder.usecases.ingest import ingest
from kbbuilder.usecases.known import link_known_facts
from kbbuilder.usecases.preview import plan_ingest
from kbbuilder.usecases.process import Shield
from kbbuilder.usecases.remove import remove
from kbbuilder.usecases.site import Site, claim_graph
from kbbuilder.usecases.spool import temporary_space

log = logging.getLogger(__name__)

BEST_FACTS = 12


def build(site: Site, crew: Crew, paths: Sequence[str], options: ReadOptions, sync: bool) -> BuildReport:
    with crew, _recorded(site, crew, "build", _folders(paths, options)) as run:
        _ingest_files(site, crew, run, paths, options, sync)
        extracted = Extraction(site.database(), crew).run(run)
    status = queries.status(site.database(), crew.toolkit)
    best = queries.best_facts(site.database(), list(status.relations), BEST_FACTS)
    return BuildReport(run.ingested, extracted, status, tuple(best), run.gained, run.lost)


def ingest_files(site: Site, crew: Crew, paths: Sequence[str], options: ReadOptions, sync: bool) -> IngestReport:
    with crew, _recorded(site, crew, "ingest", _folders(paths, options)) as run:
        _ingest_files(site, crew, run, paths, options, sync)
    return run.ingested


def plan(site: Site, paths: Sequence[str], options: ReadOptions, sync: bool) -> Plan:
    with closing(Shield()) as shield:
        return plan_ingest(site, read(sorted(paths), options, shield), _places(paths, options) if sync else ())


def ingest_documents(site: Site, crew: Crew, documents: Iterable[Document]) -> IngestReport:
    with crew, _recorded(site, crew, "ingest") as run:
        ingest(site, crew, run, documents)
    return run.ingested


def take_out(site: Site, crew: Crew, targets: Sequence[str]) -> int:
    with _recorded(site, crew, "remove") as run:
        claim_graph(site.database(), crew.toolkit)
        run.ingested.removed = remove(site.database(), targets)
        link_known_facts(site.database(), crew.toolkit)
    return run.ingested.removed


def extract(site: Site, crew: Crew, extractor: str | None) -> ExtractReport:
    extraction = Extraction(site.database(), crew, extractor)
    with crew, _recorded(site, crew, "extract") as run:
        return extraction.run(run)


def work(site: Site, crew: Crew, extractor: str | None, interval: float) -> ExtractReport:
    """Poll until told to stop. Each poll that finds work is a run. Once it has started, it waits out what can mend."""
    extraction = Extraction(site.database(create=True), crew, extractor)
    complaint = ""
    with crew, suppress(StoppedError):
        while True:
            try:
                extraction.reconnect(site.database())
                with _recorded(site, crew, "worker", if_busy=True) as run:
                    run.expects_crashes = True  # One document must not put a service into a loop of restarts.
                    extraction.run(run)
                if complaint:
                    log.info("Working again")
                complaint = ""
            except (ConfigError, InputError, UnavailableError, ServerError) as error:
                if complaint != str(error):
                    log.warning("Waiting for this to be mended: %s", complaint := str(error))
                if isinstance(error, UnavailableError | ServerError):
                    site.close()
                if isinstance(error, ServerError):  # Each try starts Java.
                    crew.stop.wait(60)
            if crew.stop.wait(interval):
                break
    return extraction.report()


@contextmanager
def _recorded(
    site: Site, crew: Crew, command: str, places: Iterable[str] = (), *, if_busy: bool = False
) -> Iterator[Recording]:
    with Recording(site, command, places, if_busy=if_busy) as run, temporary_space():
        crew.run = run
        yield run


def _ingest_files(
    site: Site, crew: Crew, run: Recording, paths: Sequence[str], options: ReadOptions, sync: bool
) -> None:
    with closing(Shield()) as shield:
        ingest(site, crew, run, read(sorted(paths), options, shield), _places(paths, options) if sync else ())


def _places(paths: Sequence[str], options: ReadOptions) -> list[str]:
    return [storable(options.source)] if options.source else sorted({source_of(path) for path in paths if path != "-"})


def _folders(paths: Sequence[str], options: ReadOptions) -> list[str]:
    """What history keeps of the inputs. A file's name may tell too much once its document has been removed."""
    places = map(Path, _places(paths, options))
    return [str(place.parent if place.is_absolute() and place.is_file() else place) for place in places]
