"""Finds what there is to learn from."""

from collections.abc import Iterable
from typing import NamedTuple

from kbbuilder.graph.keys import RANKS
from kbbuilder.graph.neighbours import Pair, with_keys
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import pair_of


class Tagged(NamedTuple):
    kb_id: str
    version: str
    chars: int


def tagged_documents(tx: Transaction, limit: int) -> list[Tagged]:
    """The first of the documents whose every name is tagged, in the order of their ids."""
    return [Tagged(*row) for row in tx.run("training/tagged", limit=limit)]


def arcs_of_pairs(tx: Transaction, pairs: Iterable[Pair], limit: int) -> list[str]:
    """The ids of up to `limit` arcs between each pair of entities, found by index and chosen by hash."""
    keyed = sorted(with_keys({pair_of(*pair) for pair in pairs}), key=lambda row: row[::-1])
    return [kb_id for (kb_id,) in tx.run("training/arcs_of_pairs", pairs=keyed, ranks=RANKS, limit=limit)]


def has_type(tx: Transaction, type: str) -> bool:
    """Whether any entity has this type. If none has, all of them are read."""
    return bool(list(tx.run("training/has_type", type=type)))
