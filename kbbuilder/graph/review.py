"""Finds what there is to ask a person about."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.ids import ARC_ID_LENGTH, ID_LENGTH

SCANNED_LABELS = 100_000


class Unchecked(NamedTuple):
    facts: int = 0
    passed_over: int = 0
    first: Collection[str] = ()


def doubtful_documents(tx: Transaction, relations: Collection[str], limit: int) -> dict[str, int]:
    """The lengths of up to `limit` documents for each relation, which take turns. Those with more doubt come first."""
    asked = {"relations": list(relations), "limit": limit, "scanned": SCANNED_LABELS, "id_length": ID_LENGTH}
    return {row["id"]: row["chars"] for row in tx.run("review/doubtful", **asked)}


def unchecked_facts(
    tx: Transaction, reach: Mapping[str, str], audited: Collection[str], limit: int
) -> dict[str, Unchecked]:
    """For each relation in `reach`, which has the highest id of its `audited` facts: the others."""
    rows = tx.run("review/unchecked_facts", reach=dict(reach), audited=list(audited), limit=limit)
    return dict.fromkeys(reach, Unchecked()) | {relation: Unchecked(*rest) for relation, *rest in rows}


def best_statement(tx: Transaction, fact: str) -> tuple[str, bool] | None:
    """The arc of the sentence that a believed fact shows, and whether the fact reads it backwards."""
    asked = {"id": fact, "arc_id_length": ARC_ID_LENGTH}
    return next(((arc, inverse) for arc, inverse in tx.run("review/best_statement", **asked)), None)


def documents_of_lengths(tx: Transaction, lengths: Collection[int]) -> list[str]:
    return [kb_id for (kb_id,) in tx.run("review/documents_of_lengths", lengths=list(lengths))]
