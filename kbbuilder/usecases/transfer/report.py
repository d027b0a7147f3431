"""Gathers what the HTML report shows. Its size is bounded, whatever that of the knowledge base."""

from pathlib import Path

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, entities, facts, report
from kbbuilder.graph.facts import Filter
from kbbuilder.outputs import replacing
from kbbuilder.outputs.report import render_report
from kbbuilder.records.exports import ExportReport
from kbbuilder.records.report import Survey
from kbbuilder.records.results import Status
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.run_log import last_runs
from kbbuilder.usecases.status import status as status_of
from kbbuilder.usecases.training.quality import quality_of
from kbbuilder.usecases.transfer.export import writable

ALL_FACTS = 2_000
"""Up to this many, the report holds every fact."""
MAIN_ENTITIES = 60
FACTS_PER_ENTITY = 15
FACTS_AMONG_MAIN = 300
BEST_FACTS = 600
"""Shared between the relations."""
MOST_MENTIONED = 3_000
"""So many entities can be found by name, whether or not the report holds a fact of theirs."""
SENTENCES = 8
"""A card shows the first three that differ."""
CONFLICTS = 40
RIVALS = 4
RUNS = 50


def write_report(connection: Connection, pool: WorkerPool, path: Path) -> ExportReport:
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"a report is HTML; end the name of {path.name} with .html")
    target = writable(connection, pool.models.config, path)
    survey = _survey(connection.database(), pool)
    page = render_report(survey)
    with replacing(target) as file:
        file.write(page.encode())
    return ExportReport(str(target), len(survey.facts), survey.status.pending)


def _survey(database: Database, pool: WorkerPool) -> Survey:
    status = status_of(database, pool.models)
    main = database.read(report.main_entities, MAIN_ENTITIES)
    conflicts, all_conflicts = database.read(report.conflicts, CONFLICTS, RIVALS)
    ids = {*_chosen(database, status, main), *(kb_id for conflict in conflicts for kb_id in conflict.facts)}
    found = database.read(facts.read, sorted(ids), SENTENCES)
    ends = {end for fact in found for end in (fact.head_id, fact.tail_id)}
    known = database.read(
        entities.with_prefixes, sorted({*ends, *database.read(report.most_mentioned, MOST_MENTIONED)})
    )
    return Survey(
        pool.models.folder.name,
        status,
        pool.models.config.min_confidence,
        found,
        main,
        [each for kb_id, own in known.items() for each in own if each.kb_id == kb_id],
        database.read(report.degrees, ends | known.keys()),
        conflicts,
        all_conflicts,
        quality_of(database, pool, status.arcs),
        last_runs(database, RUNS),
    )


def _chosen(database: Database, status: Status, main: list[str]) -> list[str]:
    if status.facts <= ALL_FACTS:
        return database.read(facts.rank, Filter(), ALL_FACTS)
    ids = database.read(report.facts_among, main, FACTS_AMONG_MAIN)
    for entity in main:
        ids += database.read(facts.rank, Filter(entities=[entity], by_support=True), FACTS_PER_ENTITY)
    share = max(3, BEST_FACTS // len(status.relations))
    for relation in status.relations:
        ids += database.read(facts.rank, Filter(relation=relation, by_support=True), share)
    return ids
