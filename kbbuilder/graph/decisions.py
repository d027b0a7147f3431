"""People's merges, splits and renames, and the entity that they make of each mention."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from kbbuilder.graph import known_facts, pending
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.stored import Decision


class Resolver:
    """The decisions that can be reached from some entities."""

    def __init__(self, tx: Transaction, entities: Iterable[str]) -> None:
        self._about: dict[str, list[Decision]] = defaultdict(list)
        frontier = set(entities)
        seen = set(frontier)
        while frontier:
            found = [_decision(row) for (row,) in tx.run("decisions/about", entities=list(frontier))]
            for decision in sorted(found, key=lambda decision: (decision.kind != "split", decision.kb_id)):
                self._about[decision.entity].append(decision)
            frontier = {decision.into for decision in found if decision.into} - seen
            seen |= frontier

    def follow(self, entity: str, document: str) -> tuple[str, list[Decision]]:
        """Where a document's mentions of an entity end up, and the decisions on the way. Each applies once."""
        applied: list[Decision] = []
        while True:
            for decision in self._about.get(entity, ()):
                applies = decision.kind == "merge" or document in decision.documents
                if decision.into and applies and decision not in applied:
                    applied.append(decision)
                    entity = decision.into
                    break
            else:
                return entity, applied

    def name_of(self, entity: str) -> str | None:
        return next((decision.name for decision in self._about.get(entity, ()) if decision.kind == "rename"), None)


def every(tx: Transaction) -> list[Decision]:
    return [_decision(row) for (row,) in tx.run("decisions/all")]


def write(tx: Transaction, decision: Decision) -> None:
    tx.run("decisions/write", decision=msgspec.to_builtins(decision))


def record(tx: Transaction, decision: Decision) -> None:
    """Store a decision, and make the documents that it moves pending, in one step."""
    write(tx, decision)
    known_facts.mark_stale(tx)
    if decision.kind == "merge":
        pending.relink(tx, [row["kb_id"] for row in tx.run("entities/documents", entity=decision.entity)])
    else:
        pending.relink(tx, list(decision.documents))


def revoke(tx: Transaction, decision: Decision) -> None:
    tx.run("decisions/delete", id=decision.kb_id)
    known_facts.mark_stale(tx)
    pending.relink(tx, applied_in(tx, decision))


def applied_in(tx: Transaction, decision: Decision) -> list[str]:
    return [kb_id for (kb_id,) in tx.run("decisions/applied_in", id=decision.kb_id)]


def _decision(properties: object) -> Decision:
    return msgspec.convert(properties, Decision)
