"""What `ingest` or `remove` would do. Nothing is parsed or written, and no knowledge base is made or upgraded."""

from collections.abc import Iterable, Sequence
from contextlib import closing

from kbbuilder.errors import DatabaseError
from kbbuilder.records import Document, Refusal
from kbbuilder.records.results import IngestReport
from kbbuilder.records.runs import Plan, Step
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import check_graph
from kbbuilder.sources import Listing
from kbbuilder.usecases.building.ingest import compare
from kbbuilder.usecases.building.remove import aim
from kbbuilder.usecases.building.scan import Scan
from kbbuilder.usecases.building.source_index import SourceIndex
from kbbuilder.usecases.building.spool import Spool, temporary_space


def plan_ingest(
    connection: Connection, models: Models, inputs: Iterable[Document | Refusal | Listing], mirrored: Sequence[str]
) -> Plan:
    with temporary_space(), closing(Spool()) as spool, connection.as_it_is() as database:
        scan = Scan(inputs, spool)
        if database is None:
            steps = [Step("add", each.id, each.source) for each in spool.due()]
            return _plan(steps, IngestReport(refused=scan.refused))
        check_graph(database, models)
        edited, gone = compare(database, scan, spool, mirrored, report := IngestReport())
        steps = [Step("update" if each.kb_id in edited else "add", each.id, each.source) for each in spool.due()]
        steps += [Step("remove", each.id, each.source) for each in SourceIndex(database).would_go(gone)]
    return _plan(steps, report)


def plan_removal(connection: Connection, models: Models, targets: Sequence[str]) -> Plan:
    with connection.as_it_is() as database:
        if database is None:
            raise DatabaseError("there is no knowledge base here, so nothing would be removed")
        check_graph(database, models)
        named, held, imports = aim(database, targets)
        steps = [Step("remove", each.id, each.source) for each in SourceIndex(database).would_go(held, named)]
    return _plan(steps + [Step("unimport", source, source) for source in imports], IngestReport())


def _plan(steps: list[Step], report: IngestReport) -> Plan:
    added, updated, removed = (sum(step.action == action for step in steps) for action in ("add", "update", "remove"))
    ordered = sorted(steps, key=lambda step: (step.action, step.source, step.document))
    return Plan(added, updated, report.unchanged, removed, report.missing, tuple(report.refused), tuple(ordered))
