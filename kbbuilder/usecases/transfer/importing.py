"""Loads known facts, labelled sentences, answers and exported work.

Importing a file of facts or labels again replaces what it gave before. The other two add to what is there.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.config import relationship_type
from kbbuilder.errors import InputError
from kbbuilder.graph import Database, known_facts, verdicts
from kbbuilder.records import DATE
from kbbuilder.records.exported_lines import DecisionLine, LabelLine
from kbbuilder.records.results import ImportReport
from kbbuilder.records.user_knowledge import KnownFact
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.run_log import Recording
from kbbuilder.sources import kind_of_import, read_known_facts, read_work, source_of
from kbbuilder.usecases.building.extract import Extraction
from kbbuilder.usecases.building.known_facts import PAGE, link_known_facts, match
from kbbuilder.usecases.querying.entity_lookup import lookup
from kbbuilder.usecases.review.answers import record
from kbbuilder.usecases.training.label_files import declared_names, read_verdicts
from kbbuilder.usecases.transfer.labels_and_decisions import import_work
from kbbuilder.usecases.transfer.review_sheets import answers_in

log = logging.getLogger(__name__)


def import_file(connection: Connection, pool: WorkerPool, run: Recording, path: Path) -> ImportReport:
    """The file is read whole before anything is stored, and the facts follow its verdicts and decisions at once."""
    source, config = source_of(path), pool.models.config

    def database() -> Database:
        claim_graph(connection.database(create=True), pool.models)
        return connection.database()

    match kind_of_import(path):
        case "facts":
            dated = {relationship_type(name) for name, each in config.relations.items() if each.tail == (DATE,)}
            facts = read_known_facts(path, lambda relation: relationship_type(relation) in dated)
            names = declared_names(config, (fact.relation for fact in facts), source)
            facts = [replace(fact, relation=names[fact.relation]) for fact in facts]
            report = _import_facts(database(), pool.models, source, facts)
            touched = connection.database().write(verdicts.replace_source, source, ())
        case "labels":
            rulings = read_verdicts(path, config)
            touched = database().write(verdicts.replace_source, source, rulings)
            connection.database().write(known_facts.replace_source, source, ())
            report = ImportReport("labels", len(rulings))
        case "answers":
            answers = answers_in(path, config)
            touched = database().write(record, answers).documents
            report = ImportReport("answers", len(answers))
        case "work":
            lines = read_work(path)
            labels = [line for line in lines if isinstance(line, LabelLine)]
            decided = [line for line in lines if isinstance(line, DecisionLine)]
            if unknown := sorted({line.relation for line in labels if line.relation} - config.relations.keys()):
                log.warning("The labels of %s wait until kbbuilder.toml declares them", ", ".join(unknown))
            touched = import_work(database(), labels, decided)
            report = ImportReport("work", len(labels), decisions=len(decided))
    extraction = Extraction(connection.database(), pool)
    extraction.relabel(touched)
    if report.decisions:
        extraction.run(run)
    return report


def import_relationships(database: Database, models: Models, kind: str, relation: str, name: str) -> ImportReport:
    """Take the user's own relationships of one type as known facts. `name` is the property that names their nodes."""
    source = f"neo4j:{kind}"
    relation = declared_names(models.config, [relation], source)[relation]
    ends = database.read(known_facts.users_relationships, kind, name)
    if not ends:
        raise InputError(f"the database has no relationships of type {kind!r} that are not kbbuilder's own")
    facts = [KnownFact(head, relation, tail) for head, tail in ends if head and tail]
    if not facts:
        raise InputError(f"the nodes that {kind} joins have no property {name!r}; name theirs with --name-property")
    if len(facts) < len(ends):
        log.warning("Left out the %s relationships of nodes that have no property %r", kind, name)
    return _import_facts(database, models, source, facts)


def _import_facts(database: Database, models: Models, source: str, facts: Sequence[KnownFact]) -> ImportReport:
    claim_graph(database, models)
    rows = database.write(known_facts.replace_source, source, facts)
    link_known_facts(database, models)
    matched = half_matched = 0
    for start in range(0, len(rows), PAGE):
        pairs = database.read(match, rows[start : start + PAGE], models.config)
        others = [row for row, pair in pairs.items() if pair is None]
        found = database.read(lookup, {name for row in others for name in (row.head, row.tail)})
        matched += len(pairs) - len(others)
        half_matched += sum(bool(found[row.head] or found[row.tail]) for row in others)
    return ImportReport("facts", len(rows), matched, half_matched)
