"""Brings the graph's documents into line with some inputs. What has not changed is neither parsed nor written."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

from kbbuilder.graph import Database, Transaction, documents, ingestion
from kbbuilder.graph.documents import Reference
from kbbuilder.records import Document, Refusal, pairs_left_out
from kbbuilder.records.arcs import MAX_CLIQUE
from kbbuilder.records.results import IngestReport
from kbbuilder.records.stored import Parsed
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched, one_by_one
from kbbuilder.runtime.progress import Progress, plural
from kbbuilder.runtime.run_log import Recording
from kbbuilder.sources import Listing
from kbbuilder.usecases.building.parsing import parse_new
from kbbuilder.usecases.building.remove import tidy
from kbbuilder.usecases.building.scan import Scan
from kbbuilder.usecases.building.source_index import SourceIndex
from kbbuilder.usecases.building.spool import Entry, Spool
from kbbuilder.usecases.building.sync import departed

log = logging.getLogger(__name__)

_OVERTAKEN = "another job stored a different version while this one ran. If this is the newer, run it again"


def ingest(
    connection: Connection,
    pool: WorkerPool,
    run: Recording,
    inputs: Iterable[Document | Refusal | Listing],
    mirrored: Sequence[str] = (),
) -> None:
    """Add and update documents. Those of the `mirrored` sources or folders that are not among the inputs go."""
    connection.warm_up()
    with run.stage("ingest"), closing(Spool()) as spool:
        if connection.answers:  # A server that is still starting is not waited for until the inputs are read.
            claim_graph(connection.database(create=True), pool.models)
        scan = Scan(pool.until_stopped(inputs), spool)
        report = run.ingested
        database = connection.database(create=True)
        claim_graph(database, pool.models)
        edited, gone = compare(database, scan, spool, mirrored, report)
        _parse_and_store(database, pool, spool, edited, report)
        for page in spool.pages():
            if database.read(_sources_to_set, page, scan):
                database.write(lambda tx, page: documents.set_sources(tx, _sources_to_set(tx, page, scan)), page)
        report.removed = SourceIndex(database).withdraw(each for each in gone if scan.is_as_read(each.source))
        tidy(database)


def compare(
    database: Database, scan: Scan, spool: Spool, mirrored: Sequence[str], report: IngestReport
) -> tuple[dict[str, str], set[Reference]]:
    """Leaves only the new and the edited due. Returns the stored version of each of those, and what --sync removes."""
    report.refused += scan.refused
    gone, doubts = departed(SourceIndex(database), scan, mirrored)
    report.refused += doubts
    for table in scan.tables - {doubt.source for doubt in doubts}:
        report.missing += sum(
            scan.lacks(each) and each not in gone for each in database.read(documents.of_source, table)
        )
    return _settle_unchanged(database, spool, report), gone


def _settle_unchanged(database: Database, spool: Spool, report: IngestReport) -> dict[str, str]:
    """Returns the stored version of each document that has been edited."""
    edited = {}
    for page in spool.pages():
        states = database.read(documents.states, [entry.kb_id for entry in page])
        for entry in page:
            state = states.get(entry.kb_id)
            if state and state.version != entry.version:
                edited[entry.kb_id] = state.version
            elif state:
                spool.settle(entry.kb_id)
                report.unchanged += 1
    return edited


def _parse_and_store(
    database: Database, pool: WorkerPool, spool: Spool, edited: Mapping[str, str], report: IngestReport
) -> None:
    count, chars = spool.workload()
    if count:
        log.info("Parsing %s (%s)", plural(count, "document"), plural(chars, "character"))
    progress = Progress("Stored", count, chars)
    batches = batched(spool.due(), lambda document: len(document.text))
    for batch, results in pool.map(parse_new, batches, chars, one_by_one):
        parsed = [result for result in results if isinstance(result, Parsed)]
        arcs, overtaken = database.write(ingestion.store, parsed, edited)
        report.arcs += arcs
        report.refused += [result for result in results if isinstance(result, Refusal)]
        report.refused += [Refusal.of(each.document, _OVERTAKEN) for each in overtaken]
        for each in parsed:
            if each not in overtaken:
                _count(each, each.document.kb_id in edited, report)
        progress.advance(len(batch), sum(len(document.text) for document in batch))


def _count(parsed: Parsed, is_edit: bool, report: IngestReport) -> None:
    report.updated += is_edit
    report.added += not is_edit
    if left_out := pairs_left_out(parsed.parse):
        message = "%s: left out %s of distant mentions, in sentences with more than %d"
        level = logging.DEBUG if report.pairs_left_out else logging.INFO  # The report has the total.
        log.log(level, message, parsed.document.id, plural(left_out, "pair"), MAX_CLIQUE)
        report.pairs_left_out += left_out


def _sources_to_set(tx: Transaction, page: Sequence[Entry], scan: Scan) -> dict[str, set[str]]:
    """For the documents whose stored sources are out of date: those that gave it now, and those that still may."""
    states = documents.states(tx, [entry.kb_id for entry in page])
    changed = {}
    for entry in page:
        if (state := states.get(entry.kb_id)) and state.version == entry.version:
            sources = {*entry.sources, *(source for source in state.sources if not scan.knows_all_of(source))}
            if sources != {*state.sources}:
                changed[entry.kb_id] = sources
    return changed
