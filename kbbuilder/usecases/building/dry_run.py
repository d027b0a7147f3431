"""What `ingest` or `remove` would do. Nothing is parsed or written, and no knowledge base is made or upgraded."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing

from kbbuilder.errors import DatabaseError
from kbbuilder.graph.documents import Reference
from kbbuilder.records.results import IngestReport
from kbbuilder.records.runs import Action, Plan, Step
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import check_graph
from kbbuilder.usecases.building.comparison import Comparison
from kbbuilder.usecases.building.forget import survivors
from kbbuilder.usecases.building.remove import aim
from kbbuilder.usecases.building.scan import Inputs, Scan
from kbbuilder.usecases.building.source_index import SourceIndex, Withdrawal
from kbbuilder.usecases.building.spool import Spool, temporary_space
from kbbuilder.usecases.building.sync import Place, synced


def plan_ingest(connection: Connection, models: Models, inputs: Inputs, places: Sequence[Place], sync: bool) -> Plan:
    with temporary_space(), closing(Spool()) as spool, connection.as_it_is() as database:
        if database:
            check_graph(database, models)
        found = Comparison(database, Scan(inputs, spool, synced(places, sync)), report := IngestReport())
        found.look_for_absent(places, sync)
        arrived = {each.kb_id for each in found.moved.values()}
        steps = [
            Step("update" if each.kb_id in found.edited else "add", each.id, each.source)
            for each in spool.due()
            if each.kb_id not in arrived
        ]
        steps += [Step("move", new.id, new.source, old.source) for old, new in found.moved.items()]
        steps += _steps("update", found.revised)
        if database is None:
            return _plan(steps, report, 0)
        loss = SourceIndex(database).foresee(found.gone)
        return _plan(steps + _losses(loss), report, survivors(database, loss).sentences)


def plan_removal(connection: Connection, models: Models, targets: Sequence[str], forget: bool) -> Plan:
    with connection.as_it_is() as database:
        if database is None:
            raise DatabaseError("there is no knowledge base here, so nothing would be removed")
        check_graph(database, models)
        aimed = aim(database, targets, forget)
        loss = SourceIndex(database).foresee(aimed.held, aimed.outright)
        reviewed = survivors(database, loss, aimed.names if forget else ()).sentences
    return _plan(_losses(loss) + [Step("unimport", each, each) for each in aimed.imports], IngestReport(), reviewed)


def _losses(loss: Withdrawal) -> list[Step]:
    return _steps("remove", loss.removed) + _steps("update", loss.replaced)


def _steps(action: Action, references: Iterable[Reference]) -> list[Step]:
    return [Step(action, each.id, each.source) for each in references]


def _plan(steps: list[Step], report: IngestReport, reviewed: int) -> Plan:
    counts = Counter(step.action for step in steps)
    return Plan(
        added=counts["add"],
        updated=counts["update"],
        unchanged=report.unchanged,
        removed=counts["remove"],
        missing=report.missing,
        refused=tuple(report.refused),
        steps=tuple(sorted(steps, key=lambda step: (step.action, step.source, step.document))),
        moved=counts["move"],
        missing_names=tuple(report.missing_names),
        clashes=tuple(report.clashes),
        reviewed=reviewed,
    )
