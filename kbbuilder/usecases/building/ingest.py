"""Brings the graph's documents into line with some inputs. What has not changed is neither parsed nor written."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

from kbbuilder.graph import Database, Transaction, documents, holders, ingestion
from kbbuilder.graph.documents import Reference
from kbbuilder.records import Document, Refusal, pairs_left_out
from kbbuilder.records.arcs import MAX_CLIQUE
from kbbuilder.records.results import IngestReport
from kbbuilder.records.runs import NAMED, Move
from kbbuilder.records.stored import Parsed
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched, one_by_one
from kbbuilder.runtime.progress import Progress, plural
from kbbuilder.runtime.run_log import Recording
from kbbuilder.usecases.building import moved_work
from kbbuilder.usecases.building.comparison import Comparison
from kbbuilder.usecases.building.forget import name_survivors_of_sync
from kbbuilder.usecases.building.parsing import left_unread, parse_new
from kbbuilder.usecases.building.remove import tidy
from kbbuilder.usecases.building.scan import Inputs, Scan
from kbbuilder.usecases.building.source_index import SourceIndex, holder_of
from kbbuilder.usecases.building.spool import Spool
from kbbuilder.usecases.building.sync import Place, synced

log = logging.getLogger(__name__)

_OVERTAKEN = "another job stored a different version while this one ran. If this is the newer, run it again"
_PER_TRANSACTION = 1000
_PARSES_AT_ONCE = 50


def ingest(
    connection: Connection,
    pool: WorkerPool,
    run: Recording,
    inputs: Inputs,
    places: Sequence[Place] = (),
    sync: bool = False,
) -> None:
    """Add, update and move documents. With `sync`, those of the `places` that are not among the inputs go."""
    connection.warm_up()
    with run.stage("ingest"), closing(Spool()) as spool:
        if connection.answers:  # A server that is still starting is not waited for until the inputs are read.
            claim_graph(connection.database(create=True), pool.models)
        scan = Scan(pool.until_stopped(inputs), spool, synced(places, sync))
        report = run.ingested
        database = connection.database(create=True)
        pool.refresh()  # Reading can take hours, and a claim with the settings of its start would turn the graph back.
        claim_graph(database, pool.models)
        found = Comparison(database, scan, report, lambda rivals: _unreadable(pool, rivals, report))
        for ids in batched(found.partly_unread, lambda _: 1, _PARSES_AT_ONCE):
            report.refused += left_unread(pool.models, database.read(documents.parses, ids))
        found.look_for_absent(places, sync)
        _parse_and_store(database, pool, scan, found, report)
        for start in range(0, len(found.reassigned), _PER_TRANSACTION):
            database.write(_reassign, scan, found.reassigned[start : start + _PER_TRANSACTION])
        for old, new in found.moved.items():
            if old.kb_id == new.kb_id:
                _count_move(old, new, report)
        loss = SourceIndex(database).withdraw(each for each in found.gone if scan.is_as_read(holder_of(each)))
        report.removed = len(loss.removed)
        report.updated += len(found.revised) + len(loss.replaced)
        tidy(database)
        name_survivors_of_sync(database, loss)


def _unreadable(pool: WorkerPool, rivals: Sequence[Document], report: IngestReport) -> Iterable[Document]:
    chars = sum(len(document.text) for document in rivals)
    for batch, results in pool.map(parse_new, batched(rivals, lambda each: len(each.text)), chars, one_by_one):
        read = {(each.document.kb_id, each.document.source) for each in results if isinstance(each, Parsed)}
        report.refused += [
            each for each in results if isinstance(each, Refusal) and (each.kb_id, each.source) not in read
        ]
        yield from (document for document in batch if (document.kb_id, document.source) not in read)


def _parse_and_store(database: Database, pool: WorkerPool, scan: Scan, found: Comparison, report: IngestReport) -> None:
    count, chars = scan.spool.workload()
    if count:
        log.info("Parsing %s (%s)", plural(count, "document"), plural(chars, "character"))
    progress = Progress("Stored", count, chars)
    moves = {new.kb_id: (old, new) for old, new in found.moved.items()}
    batches = batched(scan.spool.due(), lambda document: len(document.text))
    for batch, results in pool.map(parse_new, batches, chars, one_by_one):
        parsed = {result.document.kb_id: result for result in results if isinstance(result, Parsed)}
        drafts = {kb_id: ingestion.draft(each) for kb_id, each in parsed.items()}
        arcs, overtaken = database.write(_store, scan, drafts, found.edited, moves)
        report.arcs += arcs
        report.refused += [result for result in results if isinstance(result, Refusal)]
        report.refused += [Refusal.of(parsed.pop(kb_id).document, _OVERTAKEN) for kb_id in overtaken]
        for kb_id, each in parsed.items():
            if kb_id in moves:
                _count_move(*moves[kb_id], report)
            elif kb_id in found.edited:
                report.updated += 1
            else:
                report.added += 1
            _count_pairs(each, report)
        progress.advance(len(batch), sum(len(document.text) for document in batch))


def _store(
    tx: Transaction,
    scan: Scan,
    drafts: Mapping[str, ingestion.Draft],
    seen: Mapping[str, str],
    moves: Mapping[str, tuple[Reference, Reference]],
) -> tuple[int, list[str]]:
    """Write documents in place of those that they moved from. `seen` has the versions stored when the job looked.

    Returns the number of arcs written, and the documents that another job has since stored from the same source, in a
    version that may be the newer one. Those are left alone.
    """
    stored = holders.read(tx, [*drafts, *(moves[kb_id][0].kb_id for kb_id in drafts if kb_id in moves)])
    overtaken = [
        kb_id
        for kb_id, each in drafts.items()
        if (holding := stored.get(kb_id))
        and holding.version not in (each.parsed.document.version, seen.get(kb_id))
        and max(holding.holders).source == each.parsed.document.source
    ]
    due = [kb_id for kb_id in drafts if kb_id not in overtaken]
    wanted = {kb_id: scan.holders_of(*scan.spool.entry(kb_id), stored.get(kb_id)) for kb_id in due}
    moved = {
        old: new
        for old, new in (moves[kb_id] for kb_id in due if kb_id in moves)
        if (holding := stored.get(old.kb_id)) and holding.version == seen.get(old.kb_id, holding.version)
    }
    if moved:
        moved_work.follow(tx, moved)
        wanted |= {old.kb_id: {} for old in moved if old.kb_id not in scan.spool}
    return ingestion.assign(tx, stored, wanted, scan.spool.versions, drafts, scan.spool.metadata), overtaken


def _reassign(tx: Transaction, scan: Scan, ids: list[str]) -> None:
    stored, wanted = holders.read(tx, ids), {}
    for kb_id, holding in stored.items():
        given = scan.spool.entry(kb_id).versions
        own = scan.holders_of(kb_id, given, holding)
        if holders.chosen(own) == holding.version or max(own).source not in given:  # Else another job has corrected it.
            wanted[kb_id] = own
    ingestion.assign(tx, stored, wanted, scan.spool.versions, given=scan.spool.metadata)


def _count_move(old: Reference, new: Reference, report: IngestReport) -> None:
    report.moved += 1
    if len(report.moves) < NAMED and (move := Move(old.source, new.source)) not in report.moves:
        report.moves.append(move)


def _count_pairs(parsed: Parsed, report: IngestReport) -> None:
    if left_out := pairs_left_out(parsed.parse):
        message = "%s: left out %s of distant mentions, in sentences with more than %d"
        level = logging.DEBUG if report.pairs_left_out else logging.INFO  # The report has the total.
        log.log(level, message, parsed.document.id, plural(left_out, "pair"), MAX_CLIQUE)
        report.pairs_left_out += left_out
