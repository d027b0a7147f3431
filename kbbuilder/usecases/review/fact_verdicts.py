"""Confirms or rejects a fact itself, whichever sentences state it or lead to it, now or later."""

from kbbuilder.errors import InputError
from kbbuilder.graph import Transaction, decisions, fact_verdicts, facts
from kbbuilder.records import digest
from kbbuilder.records.stored import Decision
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.usecases.building.extract import Extraction


def judge(connection: Connection, pool: WorkerPool, fact_id: str, holds: bool | None) -> Decision:
    """With None, take the verdict back. Only the documents that it bears on are labelled again."""
    database = connection.database()
    claim_graph(database, pool.models)
    decision, documents = database.write(record, fact_id, holds)
    Extraction(database, pool).relabel(documents)
    return decision


def verdicts_on(tx: Transaction, fact_ids: list[str]) -> dict[str, bool]:
    """Whether each of these facts that has a verdict holds."""
    return {
        fact: all(each.kind == "confirm" for each in own) for fact, own in fact_verdicts.on_claims(tx, fact_ids).items()
    }


def record(tx: Transaction, fact_id: str, holds: bool | None) -> tuple[Decision, dict[str, int]]:
    earlier = fact_verdicts.on_claims(tx, [fact_id]).get(fact_id, [])
    if holds is None and not earlier:
        raise InputError(f"the fact {fact_id!r} was neither confirmed nor rejected")
    decision = earlier[0] if holds is None else _verdict(tx, fact_id, holds)
    for each in earlier:
        decisions.revoke(tx, each)
    if holds is not None:
        decisions.record(tx, decision)
    return decision, fact_verdicts.relabel(tx, [fact_id], [(decision.entity, decision.into or "")])


def _verdict(tx: Transaction, fact_id: str, holds: bool) -> Decision:
    if not (found := facts.read(tx, [fact_id], 1)):
        raise InputError(f"there is no fact {fact_id!r}; `kbbuilder facts --json` gives each one's kb_id")
    fact = found[0]
    if fact.imported and not holds:
        raise InputError(
            f"{fact.head} {fact.relation} {fact.tail} was imported; take it out of its file and import that"
        )
    symmetric, sentence = facts.standing_on(tx, fact_id)
    return Decision(
        digest("verdict", fact_id),
        "confirm" if holds else "reject",
        fact.head_id,
        f"{'confirm' if holds else 'reject'} {fact.head} {fact.relation} {fact.tail}",
        fact.tail_id,
        relation=fact.relation,
        symmetric=symmetric or None,
        sentence=sentence if holds else None,
    )
