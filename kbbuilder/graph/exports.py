"""Reads every fact, a page at a time."""

from kbbuilder.graph import entities, facts
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.exports import Entry, Shape
from kbbuilder.records.results import EntitySummary


def page(
    tx: Transaction, after: str, relations: list[str] | None, min_confidence: float | None, limit: int
) -> dict[str, int]:
    """The support of the next facts by id. With no `min_confidence`, only of those that are believed."""
    rows = tx.run("exports/facts_after", after=after, relations=relations, min_confidence=min_confidence, limit=limit)
    return {row["kb_id"]: row["support"] for row in rows}


def entries(tx: Transaction, ids: list[str], max_evidence: int | None) -> list[Entry]:
    found = facts.read(tx, ids, max_evidence)
    stored = entities.with_prefixes(tx, {end for fact in found for end in (fact.head_id, fact.tail_id)})
    known = {entity.kb_id: entity for own in stored.values() for entity in own}
    return [
        Entry(
            fact,
            known.get(fact.head_id) or EntitySummary(fact.head_id, fact.head, fact.head_type, (), 0),
            known.get(fact.tail_id) or EntitySummary(fact.tail_id, fact.tail, fact.tail_type, (), 0),
        )
        for fact in found
    ]


def shapes(tx: Transaction, sample: int) -> dict[str, Shape]:
    """Of each relation that has facts, from so many of them."""
    rows = {name: tx.run_for([name], "exports/shape", sample=sample)[0] for name in sorted(facts.per_relation(tx))}
    return {name: Shape(**row.data()) for name, row in rows.items() if row["heads"]}
