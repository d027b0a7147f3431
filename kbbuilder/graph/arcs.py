"""Writes arcs. Neo4j holds a transaction in memory, so a document with too many gets them in instalments.

Such a document is stamped as partial, and its node says how far the work has come. Any process can take the next
step, so a crash loses none of it, and nothing labels the document until the last.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kbbuilder.graph import neighbours, packing, paths, pending, steps
from kbbuilder.graph.database import Database
from kbbuilder.graph.documents import REMOVED, states
from kbbuilder.graph.neighbours import encode_mentions, key_prefix
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, arcs_of
from kbbuilder.records.stamps import ARCS, PARTIAL, WHOLE, encode_stamp

ARCS_PER_TRANSACTION = 20_000
CLEARING = -1
"""The progress of a document whose old arcs are still being deleted. After that, it counts the new ones."""


class Named(NamedTuple):
    document: str
    """The id that people know it by."""
    arc: Arc
    step: dict[str, str]


def named(document: str, arcs: Iterable[Arc], dates: Mapping[str, str]) -> list[Named]:
    return [Named(document, arc, steps.properties(arc, dates)) for arc in arcs]


def exchange(tx: Transaction, old: list[str], new: Sequence[Named]) -> None:
    """Delete the arcs under these ids of documents or arcs, and create others."""
    stepping = (entity for each in new if "step" in each.step for entity in each.arc.pair)
    with neighbours.watching(tx, old, (each.arc.pair for each in new)), steps.watching(tx, old, stepping):
        if old:
            tx.run("arcs/delete", prefixes=old)
        if new:
            _create(tx, new)


def complete(database: Database) -> None:
    """Finish every partial document."""
    while partial := database.read(pending.find, lambda stamp: stamp.get(ARCS) == PARTIAL, 100):
        for kb_id in partial:
            derived: dict[str, list[Named]] = {}
            while database.write(_advance, kb_id, derived):
                pass


def _advance(tx: Transaction, kb_id: str, derived: dict[str, list[Named]]) -> bool:
    """Take one step, and say whether there is another. `derived` keeps the arcs of each revision between steps."""
    state = states(tx, [kb_id]).get(kb_id)
    if state is None or state.progress is None or state.stamp.get(ARCS) != PARTIAL:
        return False
    if state.progress == CLEARING:
        old = [arc for (arc,) in tx.run("arcs/of_document", id=kb_id, limit=ARCS_PER_TRANSACTION)]
        paths.drop_through(tx, old)
        exchange(tx, old, ())
        if len(old) == ARCS_PER_TRANSACTION:
            return True
        if state.version == REMOVED:
            tx.run("documents/delete", ids=[kb_id])
            return False
        tx.run("documents/update", documents=[{"kb_id": kb_id, "progress": 0}])
        return True
    if state.revision not in derived:
        [(node,)] = tx.run("documents/read", ids=[kb_id])
        parse = packing.relinked(packing.unpack(node).parse, packing.moves(node), packing.types(node))
        derived[state.revision] = named(node["id"], arcs_of(kb_id, parse), packing.dates_in(parse, packing.moves(node)))
    arcs, done = derived[state.revision], state.progress + ARCS_PER_TRANSACTION
    exchange(tx, [], arcs[state.progress : done])
    finished = {"progress": None, "stamp": encode_stamp({**state.stamp, ARCS: WHOLE})}
    tx.run("documents/update", documents=[{"kb_id": kb_id, **(finished if done >= len(arcs) else {"progress": done})}])
    return done < len(arcs)


def _create(tx: Transaction, arcs: Sequence[Named]) -> None:
    ends: dict[str, int] = {}
    strings: dict[str, int] = {}
    rows = []
    for document, arc, step in arcs:
        (head, tail), (excerpt, places) = arc.pair, arc.quoted()
        rows.append(
            [
                ends.setdefault(head, len(ends)),
                ends.setdefault(tail, len(ends)),
                arc.kb_id,
                strings.setdefault(document, len(strings)),
                strings.setdefault(excerpt, len(strings)),
                [arc.head.start, arc.head.end],
                [arc.tail.start, arc.tail.end],
                arc.path,
                key_prefix(head) + arc.rank,
                key_prefix(tail) + arc.rank,
                key_prefix(head, tail) + arc.rank,
                encode_mentions(places, arc.head.type, arc.tail.type),
                *map(step.get, ("step", "step_from", "step_to") if step else ()),
            ]
        )
    tx.run("arcs/create", entities=list(ends), strings=list(strings), arcs=rows)
