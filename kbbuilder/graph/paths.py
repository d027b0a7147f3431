"""Inferred evidence, and the arcs that it rests on. The second arc of a path may be another document's."""

from collections.abc import Iterator, Mapping, Sequence

from kbbuilder.graph import claims, pending
from kbbuilder.graph.documents import states
from kbbuilder.graph.history import Row
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.stamps import INFERENCE, without, without_neighbours


def unbroken(tx: Transaction, rows: Sequence[Row], known: Mapping[str, Arc]) -> Iterator[Row]:
    """The evidence on the `known` arcs, without the paths that have since been broken or lead through a refuted arc.

    It is for the caller to say which of a document's own arcs are refuted.
    """

    def is_foreign(arc: str, row: Row) -> bool:
        return not arc.startswith(row["kb_id"][:ID_LENGTH])

    ids = list({row["via"] for row in rows if "via" in row and is_foreign(row["via"], row)})
    foreign = {kb_id: pair for kb_id, *pair in (tx.run("arcs/unrefuted", ids=ids) if ids else ())}
    for row in rows:
        ends: set[str] = set()
        for arc in claims.arcs_under(row):
            ends ^= {*(foreign.get(arc, ()) if is_foreign(arc, row) or arc not in known else known[arc].pair)}
        if ends == {row["head_entity"], row["tail_entity"]}:
            yield row


def drop_through(tx: Transaction, prefixes: list[str]) -> None:
    """Delete the evidence that others drew from these documents or arcs, and have them read their neighbours again."""
    if rows := [row for (row,) in tx.run("facts/evidence_via", prefixes=prefixes)]:
        claims.exchange(tx, rows, [])
        owners = states(tx, list({row["kb_id"][:ID_LENGTH] for row in rows}))
        pending.restamp(
            tx, {kb_id: without(without_neighbours(state.stamp), INFERENCE) for kb_id, state in owners.items()}
        )
