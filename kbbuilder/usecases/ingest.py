"""Brings the graph's documents into line with some inputs. What has not changed is neither parsed nor written."""

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, documents, ingestion
from kbbuilder.graph.documents import Reference
from kbbuilder.records import MAX_DOCUMENT_CHARS, Document, Refusal, pairs_left_out
from kbbuilder.records.arcs import MAX_CLIQUE
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.results import IngestReport
from kbbuilder.records.stored import Parsed
from kbbuilder.sources import Listing
from kbbuilder.usecases.crew import Crew, batched
from kbbuilder.usecases.parsing import parse_new, refusal
from kbbuilder.usecases.progress import Progress, plural
from kbbuilder.usecases.remove import remove_documents, stored_at, tidy
from kbbuilder.usecases.site import Site
from kbbuilder.usecases.spool import Spool

log = logging.getLogger(__name__)


def ingest(
    site: Site, crew: Crew, inputs: Iterable[Document | Refusal | Listing], mirrored: Sequence[str] = ()
) -> IngestReport:
    """Add and update documents. Those of the `mirrored` sources or folders that are not among the inputs go."""
    report = IngestReport()
    site.warm_up()
    with closing(Spool()) as spool:
        tables, sources = _read(inputs, spool, report)
        database = site.database(create=True)
        _refuse_to_empty(database, mirrored, sources)
        stored = _settle_unchanged(database, spool, report)
        _parse_and_store(database, crew, spool, stored, report)
        report.removed = remove_documents(database, _absent(database, mirrored, spool, report))
        # A feed's file holds only its own night, so the feed's other records are not missing from it.
        report.missing = len(_absent(database, [table for table in tables if Path(table).is_absolute()], spool, report))
    tidy(database)
    return report


def _read(
    inputs: Iterable[Document | Refusal | Listing], spool: Spool, report: IngestReport
) -> tuple[set[str], set[str]]:
    """Returns the tables that were read to their end, and the sources that gave a document."""
    tables, sources = set(), set()
    for item in inputs:
        if isinstance(item, Listing):
            tables.add(item.source)
        elif isinstance(item, Refusal):
            report.refused.append(item)
        elif not re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", item.kb_id):
            report.refused.append(refusal(item, "its kb_id was not made by kbbuilder.records.digest"))
        elif len(item.text) > MAX_DOCUMENT_CHARS:
            report.refused.append(refusal(item, f"it is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters"))
        else:
            spool.add(item)
            sources.add(item.source)
    return tables, sources


def _refuse_to_empty(database: Database, mirrored: Sequence[str], sources: set[str]) -> None:
    for place in mirrored:
        empty = not any(Path(source).is_relative_to(place) for source in sources)
        if empty and (stored := stored_at(database, place)):
            raise InputError(
                f"{place} gave no documents, so --sync would remove all {len(stored):,} that came from it. "
                "Nothing was changed. If that is what you want, use `kbbuilder remove`"
            )


def _settle_unchanged(database: Database, spool: Spool, report: IngestReport) -> set[str]:
    """Returns the documents that are stored in another version."""
    edited = set()
    for page in spool.pages():
        states = database.read(documents.states, [entry.kb_id for entry in page])
        moved = {}
        for entry in page:
            state = states.get(entry.kb_id)
            if state and state.version != entry.version:
                edited.add(entry.kb_id)
            elif state:
                spool.settle(entry.kb_id)
                report.unchanged += 1
                # A record that two files hold belongs to the one that sorts last, whichever was read first.
                if entry.source > state.source or (entry.source != state.source and not Path(state.source).is_file()):
                    moved[entry.kb_id] = entry.source
        if moved:
            database.write(documents.move, moved)
    return edited


def _parse_and_store(database: Database, crew: Crew, spool: Spool, edited: set[str], report: IngestReport) -> None:
    count, chars = spool.workload()
    if count:
        log.info("Parsing %s (%s)", plural(count, "document"), plural(chars, "character"))
    progress = Progress("Stored", count, chars)
    for batch, results in crew.map(parse_new, batched(spool.due(), lambda document: len(document.text)), chars):
        parsed = [result for result in results if isinstance(result, Parsed)]
        report.refused += [result for result in results if isinstance(result, Refusal)]
        report.arcs += database.write(ingestion.store, parsed)
        for each in parsed:
            report.updated += each.document.kb_id in edited
            report.added += each.document.kb_id not in edited
            if left_out := pairs_left_out(each.parse):
                report.pairs_left_out += left_out
                log.info(
                    "%s: left out %s of distant mentions, in sentences with more than %d",
                    each.document.id,
                    plural(left_out, "pair"),
                    MAX_CLIQUE,
                )
        progress.advance(len(batch), sum(len(document.text) for document in batch))


def _absent(database: Database, places: Iterable[str], spool: Spool, report: IngestReport) -> list[Reference]:
    """The stored documents from these places that the inputs no longer hold.

    What could not be read may well be there still, so a refusal that names no document spares its whole source.
    """
    spared = {each.kb_id or each.source for each in report.refused}
    stored = {reference for place in places for reference in stored_at(database, place)}
    return [
        reference
        for reference in stored
        if reference.kb_id not in spool
        and spared.isdisjoint((reference.kb_id, reference.source, *map(str, Path(reference.source).parents)))
    ]
