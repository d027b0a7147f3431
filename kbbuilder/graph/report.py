"""What a report asks of the graph as a whole. The answers are bounded, though most read every fact."""

from collections.abc import Collection

import msgspec

from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import DATE, VALUES
from kbbuilder.records.report import Conflict


def main_entities(tx: Transaction, limit: int) -> list[str]:
    """Those with the most facts. A year or a job joins entities that have nothing to do with each other."""
    return [kb_id for (kb_id,) in tx.run("report/main_entities", passed_over=list(VALUES), limit=limit)]


def facts_among(tx: Transaction, entities: list[str], limit: int) -> list[str]:
    return [kb_id for (kb_id,) in tx.run("report/among", ids=entities, limit=limit)]


def degrees(tx: Transaction, entities: Collection[str]) -> dict[str, int]:
    return {row["id"]: row["facts"] for row in tx.run("report/degrees", ids=list(entities))}


def conflicts(tx: Transaction, limit: int, rivals: int) -> tuple[list[Conflict], int]:
    """The first few, and how many there are."""
    total, first = tx.run("report/conflicts", limit=limit, rivals=rivals)[0]
    return msgspec.convert(first, list[Conflict]), total


def most_mentioned(tx: Transaction, limit: int) -> list[str]:
    return [kb_id for (kb_id,) in tx.run("report/most_mentioned", passed_over=[DATE], limit=limit)]
