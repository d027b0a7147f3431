"""The commands that run unattended. Each is recorded as a run, however it ends."""

import logging
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from kbbuilder.errors import ConfigError, InputError
from kbbuilder.records import Document
from kbbuilder.records.results import BuildReport, ExtractReport, IngestReport
from kbbuilder.sources import ReadOptions, read, source_of, storable
from kbbuilder.usecases import queries
from kbbuilder.usecases.crew import Crew
from kbbuilder.usecases.extract import Extraction
from kbbuilder.usecases.history import Recording
from kbbuilder.usecases.ingest import ingest
from kbbuilder.usecases.known import link_known_facts
from kbbuilder.usecases.remove import remove
from kbbuilder.usecases.site import Site, claim_graph
from kbbuilder.usecases.toolkit import Toolkit

log = logging.getLogger(__name__)

BEST_FACTS = 12


def build(site: Site, crew: Crew, paths: Sequence[str], options: ReadOptions, sync: bool) -> BuildReport:
    with Recording(site, "build", _folders(paths, options)) as run, crew:
        _ingest_files(site, crew, run, paths, options, sync)
        extracted = Extraction(site.database(), crew).run(run)
    status = queries.status(site.database(), crew.toolkit)
    best = queries.best_facts(site.database(), list(status.relations), BEST_FACTS)
    return BuildReport(run.ingested, extracted, status, tuple(best), run.gained, run.lost)


def ingest_files(site: Site, crew: Crew, paths: Sequence[str], options: ReadOptions, sync: bool) -> IngestReport:
    with Recording(site, "ingest", _folders(paths, options)) as run, crew:
        _ingest_files(site, crew, run, paths, options, sync)
    return run.ingested


def ingest_documents(site: Site, crew: Crew, documents: Iterable[Document]) -> IngestReport:
    with Recording(site, "ingest") as run, crew:
        ingest(site, crew, run, documents)
    return run.ingested


def take_out(site: Site, toolkit: Toolkit, targets: Sequence[str]) -> int:
    with Recording(site, "remove") as run:
        claim_graph(site.database(), toolkit)
        run.ingested.removed = remove(site.database(), targets)
        link_known_facts(site.database(), toolkit)
    return run.ingested.removed


def extract(site: Site, crew: Crew, extractor: str | None) -> ExtractReport:
    with crew:
        extraction = Extraction(site.database(), crew, extractor)
        with Recording(site, "extract") as run:
            return extraction.run(run)


def work(site: Site, crew: Crew, extractor: str | None, interval: float, stop: threading.Event | None) -> ExtractReport:
    """Poll until told to stop. Each poll that finds work is a run."""
    stop = stop or threading.Event()
    extraction = Extraction(site.database(create=True), crew, extractor, stop)
    complaint = ""
    with crew:
        while True:
            try:
                with Recording(site, "worker", if_busy=True) as run:
                    extraction.run(run)
                complaint = ""
            except (ConfigError, InputError) as error:
                if complaint != str(error):
                    log.warning("Waiting for this to be mended: %s", complaint := str(error))
            if stop.wait(interval):
                return extraction.report()


def _ingest_files(
    site: Site, crew: Crew, run: Recording, paths: Sequence[str], options: ReadOptions, sync: bool
) -> None:
    ingest(site, crew, run, read(sorted(paths), options), _places(paths, options) if sync else ())


def _places(paths: Sequence[str], options: ReadOptions) -> list[str]:
    return [storable(options.source)] if options.source else sorted({source_of(path) for path in paths if path != "-"})


def _folders(paths: Sequence[str], options: ReadOptions) -> list[str]:
    """What history keeps of the inputs. A file's name may tell too much once its document has been removed."""
    places = map(Path, _places(paths, options))
    return [str(place.parent if place.is_absolute() and place.is_file() else place) for place in places]
