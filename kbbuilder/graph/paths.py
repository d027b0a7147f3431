"""Inferred evidence, and the arcs that it rests on. The second arc of a path may be another document's."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import msgspec

from kbbuilder.graph import claims, neighbours, pending
from kbbuilder.graph.documents import states
from kbbuilder.graph.history import Row
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.stamps import INFERENCE, without, without_neighbours


def with_steps(tx: Transaction, rows: Sequence[Row]) -> Iterator[Row]:
    """Give the inferred rows their sentences, from head to tail.

    One is left out if its path has since been broken, or leads through another document's refuted arc.
    """
    ids = list({arc for row in rows if row["origin"] == "inferred" for arc in _arcs(row)})
    ends, steps, refuted = {}, {}, {}
    found = tx.run("arcs/steps", ids=ids, id_length=ID_LENGTH) if ids else ()
    for kb_id, entities, mentions, pages, is_refuted, step in found:
        refuted[kb_id] = is_refuted
        start, (places, _) = step["head"][0], neighbours.decode_mentions(mentions)
        ends[kb_id] = {*entities}
        steps[kb_id] = step | {"sentence_start": start - places[0], "page": bisect_right(pages or (), start) or None}
    for row in rows:
        if row["origin"] != "inferred":
            yield row
            continue
        if refuted.get(via := row.get("via", "")) and via[:ID_LENGTH] != row["arc"][:ID_LENGTH]:
            continue
        arcs = sorted(_arcs(row), key=lambda arc: row["head_entity"] not in ends.get(arc, ()))
        if ends.get(arcs[0], set()) ^ (ends.get(arcs[1], set()) if "via" in row else set()) == _ends(row):
            path = [steps[arc] | {"confidence": row["confidence"]} for arc in arcs]
            encoded = msgspec.json.encode(path, order="sorted").decode()
            yield row | {"steps": encoded, "path": [step["sentence"] for step in path]}


def drop_through(tx: Transaction, prefixes: list[str]) -> None:
    """Delete the evidence that others drew from these documents or arcs, and have them read their neighbours again."""
    if rows := [row for (row,) in tx.run("facts/evidence_via", prefixes=prefixes)]:
        claims.exchange(tx, rows, [])
        owners = states(tx, list({row["kb_id"][:ID_LENGTH] for row in rows}))
        pending.restamp(
            tx, {kb_id: without(without_neighbours(state.stamp), INFERENCE) for kb_id, state in owners.items()}
        )


def _arcs(row: Row) -> list[str]:
    return [row["arc"], row["via"]] if "via" in row else [row["arc"]]


def _ends(row: Row) -> set[str]:
    return {row["head_entity"], row["tail_entity"]}
