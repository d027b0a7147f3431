"""Capped samples of the arcs around entities and pairs, and the documents that go stale when a sample changes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from kbbuilder.graph import pending
from kbbuilder.graph.keys import RANKS, arc_key
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Link, Neighbourhood, pair_of
from kbbuilder.records.arcs import INCIDENT_SAMPLE, PARALLEL_SAMPLE, Places
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.stamps import decode_stamp, without_neighbours

Pair = tuple[str, str]


def encode_mentions(places: Places, head_type: str, tail_type: str) -> str:
    """One short string, since each property of an arc slows its writing.

    >>> decode_mentions(encode_mentions((0, 4, 12, 16), "ORG", "WORK OF ART"))
    ((0, 4, 12, 16), ('ORG', 'WORK OF ART'))
    """
    return f"{places[0]} {places[1]} {places[2]} {places[3]} {head_type}/{tail_type}"


def decode_mentions(text: str) -> tuple[Places, tuple[str, str]]:
    start, end, second_start, second_end, types = text.split(" ", 4)
    head_type, _, tail_type = types.partition("/")
    return (int(start), int(end), int(second_start), int(second_end)), (head_type, tail_type)


def _links(rows: Iterable[list[str]]) -> list[Link]:
    return [Link(kb_id, h, t, text, path, *decode_mentions(marks)) for kb_id, h, t, text, path, marks in rows]


def sample(tx: Transaction, pairs: Iterable[Pair]) -> Neighbourhood:
    """The neighbourhood of the arcs that join these pairs of entity ids."""
    distinct = dict.fromkeys(pair_of(*pair) for pair in pairs)
    entities = [(entity, arc_key(entity)) for entity in dict.fromkeys(chain.from_iterable(distinct))]
    incident = tx.run("arcs/sample_incident", entities=entities, ranks=RANKS, limit=INCIDENT_SAMPLE)
    parallel = tx.run("arcs/sample_parallel", pairs=with_keys(distinct), ranks=RANKS, limit=PARALLEL_SAMPLE)
    return Neighbourhood(
        {entity: _links(rows) for entity, rows in incident},
        {pair_of(*pair): _links(rows) for pair, rows in parallel},
    )


def with_keys(pairs: Iterable[Pair]) -> list[tuple[Pair, int]]:
    return [(pair, arc_key(*pair)) for pair in pairs]


@contextmanager
def watching(tx: Transaction, documents: list[str], new_pairs: Iterable[Pair]) -> Iterator[None]:
    """Around a change to these documents' arcs: sends the readers of any sample that it changes back to pending.

    A new arc enters a hub's sample with a chance inverse to its degree, so the cost per arc is constant on average.
    """
    if not _are_read(tx):
        yield
        return
    pairs = {*new_pairs, *((head, tail) for head, tail in tx.run("arcs/pairs", ids=documents))}
    before = sample(tx, pairs)
    yield
    after = sample(tx, pairs)
    entities = (entity for entity, links in after.incident.items() if links != before.incident[entity])
    unsettle(tx, entities, (pair for pair, links in after.parallel.items() if links != before.parallel[pair]))


def unsettle(tx: Transaction, entities: Iterable[str], pairs: Iterable[Pair] = ()) -> None:
    """Send the readers of these samples back to pending."""
    if _are_read(tx):
        rows = readers(tx, entities, pairs)
        pending.restamp(tx, {kb_id: without_neighbours(decode_stamp(stamp)) for kb_id, stamp, _ in rows})


def readers(tx: Transaction, entities: Iterable[str], pairs: Iterable[Pair]) -> list[Any]:
    """The id, stamp and length of each document with an arc at one of the entities, or between one of the pairs."""
    keys = {"entities": list(map(arc_key, entities)), "pairs": [arc_key(*pair) for pair in pairs]}
    return tx.run("arcs/readers", **keys, ranks=RANKS, id_length=ID_LENGTH)


def _are_read(tx: Transaction) -> bool:
    return any(stamp != without_neighbours(stamp) for stamp in pending.stamps(tx))
