"""Writes arcs. Neo4j holds a transaction in memory, so a document with too many gets them in instalments.

Such a document is stamped as partial, and its node says how far the work has come. Any process can take the next
step, so a crash loses none of it, and nothing labels the document until the last.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kbbuilder.graph import neighbours, packing, paths, pending, steps
from kbbuilder.graph.database import Database
from kbbuilder.graph.documents import REMOVED, states
from kbbuilder.graph.keys import arc_key
from kbbuilder.graph.neighbours import decode_mentions, encode_mentions
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc
from kbbuilder.records.pruning import plausible_arcs
from kbbuilder.records.stamps import ARCS, PARTIAL, WHOLE, encode_stamp
from kbbuilder.records.stored import Parsed

ARCS_PER_TRANSACTION = 20_000
CLEARING = -1
"""The progress of a document whose old arcs are still being deleted. After that, it counts the new ones."""


class Row(NamedTuple):
    """An arc as it is written. One that labelling adds has no keys, so no sample holds it."""

    head: str
    tail: str
    document: str
    """The id that people know it by."""
    sentence: str
    kb_id: str
    head_span: tuple[int, int]
    tail_span: tuple[int, int]
    path: str
    mentions: str
    sentence_start: int | None
    """Only for an excerpt. The others' follows from their mentions."""
    keys: tuple[int, int, int] | None = None
    step: steps.Stored | None = None


def row_of(document: str, arc: Arc) -> Row:
    (excerpt, places), head, tail = arc.quoted(), arc.head, arc.tail
    spans, mentions = ((head.start, head.end), (tail.start, tail.end)), encode_mentions(places, head.type, tail.type)
    start = None if excerpt == arc.sentence.text else arc.sentence.start
    return Row(*arc.pair, document, excerpt, arc.kb_id, *spans, arc.path, mentions, start)


def start_of_sentence(stored: Mapping[str, Any]) -> int:
    """From an arc's `sentence_start`, `head` and `mentions`."""
    start: int | None = stored["sentence_start"]
    return stored["head"][0] - decode_mentions(stored["mentions"])[0][0] if start is None else start


def derived(parsed: Parsed, moves: Mapping[str, str], types: Mapping[str, str]) -> list[Row]:
    """The arcs that ingestion writes, once people's decisions have moved and retyped these entities."""
    parse = packing.relinked(parsed.parse, moves, types)
    dates, rows = parse.dates(moves), []
    for arc in plausible_arcs(parsed.document.kb_id, parse):
        (head, tail), rank = arc.pair, arc.rank
        keys = arc_key(head, rank=rank), arc_key(tail, rank=rank), arc_key(head, tail, rank=rank)
        rows.append(row_of(parsed.document.id, arc)._replace(keys=keys, step=steps.stored(arc, dates)))
    return rows


def exchange(tx: Transaction, old: list[str], new: Sequence[Row]) -> None:
    """Delete the arcs under these ids of documents or arcs, and create others."""
    stepping = (entity for each in new if each.step for entity in each[:2])
    with neighbours.watching(tx, old, (each[:2] for each in new)), steps.watching(tx, old, stepping):
        delete(tx, old)
        create(tx, new)


def complete(database: Database) -> None:
    """Finish every partial document."""
    while partial := database.read(pending.find, lambda stamp: stamp.get(ARCS) == PARTIAL, 100):
        for kb_id in partial:
            known: dict[str, list[Row]] = {}
            while database.write(_advance, kb_id, known):
                pass


def _advance(tx: Transaction, kb_id: str, known: dict[str, list[Row]]) -> bool:
    """Take one step, and say whether there is another. `known` keeps the arcs of each revision between steps."""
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
    if state.revision not in known:
        [(node,)] = tx.run("documents/read", ids=[kb_id])
        known[state.revision] = derived(packing.unpack(node), packing.moves(node), packing.types(node))
    arcs, done = known[state.revision], state.progress + ARCS_PER_TRANSACTION
    exchange(tx, [], arcs[state.progress : done])
    finished = {"progress": None, "stamp": encode_stamp({**state.stamp, ARCS: WHOLE})}
    tx.run("documents/update", documents=[{"kb_id": kb_id, **(finished if done >= len(arcs) else {"progress": done})}])
    return done < len(arcs)


def create(tx: Transaction, arcs: Sequence[Row]) -> None:
    ends: dict[str, int] = {}
    strings: dict[str, int] = {}
    rows = [
        [
            ends.setdefault(arc.head, len(ends)),
            ends.setdefault(arc.tail, len(ends)),
            strings.setdefault(arc.document, len(strings)),
            strings.setdefault(arc.sentence, len(strings)),
            *arc[4:-2],
            *(arc.keys or ()),
            *(arc.step or ()),
        ]
        for arc in arcs
    ]
    if rows:
        tx.run("arcs/create", entities=list(ends), strings=list(strings), arcs=rows)


def delete(tx: Transaction, prefixes: list[str]) -> None:
    if prefixes:
        tx.run("arcs/delete", prefixes=prefixes)
