"""People's decisions, and the entity and type that they give each mention."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import msgspec

from kbbuilder.graph import fact_verdicts, known_facts, pending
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
            found = [decision for decision in found if not decision.relation]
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

    def typing(self, entity: str, applied: Iterable[Decision]) -> Decision | None:
        """The last decision that gives a type to mentions that took this way. A split leaves earlier ones behind."""
        found = self._own(entity, "retype")
        for step in applied:
            kept = step if step.type else found if step.kind == "merge" else None
            found = self._own(step.into or "", "retype") or kept
        return found

    def name_of(self, entity: str) -> str | None:
        renaming = self._own(entity, "rename")
        return renaming.name if renaming else None

    def _own(self, entity: str, kind: str) -> Decision | None:
        return next((decision for decision in self._about.get(entity, ()) if decision.kind == kind), None)


def every(tx: Transaction) -> list[Decision]:
    return [_decision(row) for (row,) in tx.run("decisions/all")]


def is_circular(tx: Transaction, decision: Decision) -> bool:
    """Whether it merges an entity into one that was merged into it."""
    if decision.kind != "merge" or not decision.into:
        return False
    steps = Resolver(tx, [decision.into]).follow(decision.into, "")[1]
    return any(step.into == decision.entity for step in steps)


def write(tx: Transaction, decision: Decision) -> None:
    tx.run("decisions/write", decision=msgspec.to_builtins(decision))


def record(tx: Transaction, decision: Decision) -> None:
    """Store a decision, and make the documents that it changes pending, in one step."""
    write(tx, decision)
    if decision.relation:
        return fact_verdicts.place(tx, _ends_of(tx, [decision]))
    known_facts.mark_stale(tx)
    _move_verdicts(tx, decision)
    if decision.kind not in ("merge", "retype"):
        return pending.relink(tx, list(decision.documents))
    onward = Resolver(tx, [decision.entity]).follow(decision.entity, "")[1] if decision.kind == "retype" else ()
    for entity in (decision.entity, *(step.into for step in onward)):
        pending.relink(tx, [row["kb_id"] for row in tx.run("entities/documents", entity=entity)])


def revoke(tx: Transaction, decision: Decision) -> None:
    tx.run("decisions/delete", id=decision.kb_id)
    if decision.relation:
        return fact_verdicts.place(tx, {}, [fact_verdicts.claim_of(decision, _ends_of(tx, [decision])[decision])])
    known_facts.mark_stale(tx)
    _move_verdicts(tx, decision)
    pending.relink(tx, applied_in(tx, decision))


def _ends_of(tx: Transaction, verdicts: Collection[Decision]) -> dict[Decision, tuple[str, str]]:
    resolver = Resolver(tx, (end or "" for each in verdicts for end in (each.entity, each.into)))
    return {each: (resolver.follow(each.entity, "")[0], resolver.follow(each.into or "", "")[0]) for each in verdicts}


def _move_verdicts(tx: Transaction, decision: Decision) -> None:
    """A verdict on a fact follows its entities into those that they are merged with, and back."""
    if decision.kind == "merge" and (old := fact_verdicts.every(tx)):
        now = _ends_of(tx, old)
        moved = {each: ends for each, ends in now.items() if fact_verdicts.claim_of(each, ends) != old[each]}
        fact_verdicts.place(tx, moved, (old[each] for each in moved))


def applied_in(tx: Transaction, decision: Decision) -> list[str]:
    return [kb_id for (kb_id,) in tx.run("decisions/applied_in", id=decision.kb_id)]


def _decision(properties: object) -> Decision:
    return msgspec.convert(properties, Decision)
