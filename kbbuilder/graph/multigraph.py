"""Reads arcs and neighbours as the definitions have them.

A label of a symmetric relation is stored in one direction only, so every read is told which relations those are.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Literal

import msgspec

from kbbuilder.graph.keys import RANKS, arc_key
from kbbuilder.graph.neighbours import Pair, with_keys
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import digest
from kbbuilder.records.multigraph import GraphArc
from kbbuilder.records.results import EntitySummary

Direction = Literal["out", "in", "both"]


class Reach(msgspec.Struct, frozen=True):
    """Which of an entity's arcs make a neighbour."""

    entity: str
    relation: str | None
    direction: Direction
    unlabelled: bool
    symmetric: Sequence[str]


def incident(tx: Transaction, entities: list[str], relation: str | None, symmetric: Collection[str]) -> list[GraphArc]:
    rows = tx.run("multigraph/incident", entities=entities, relation=relation)
    return [_arc(arc, head, tail, symmetric) for arc, head, tail in rows]


def page(tx: Transaction, after: str, limit: int, relation: str | None, symmetric: Collection[str]) -> list[GraphArc]:
    rows = tx.run("multigraph/arcs", after=after, limit=limit, relation=relation)
    return [_arc(arc, head, tail, symmetric) for arc, head, tail in rows]


def by_id(tx: Transaction, ids: list[str], symmetric: Collection[str]) -> dict[str, GraphArc]:
    return {arc["kb_id"]: _arc(arc, head, tail, symmetric) for arc, head, tail in tx.run("multigraph/by_id", ids=ids)}


def mirror(tx: Transaction, kb_id: str, symmetric: Collection[str]) -> GraphArc | None:
    return next((_arc(arc, head, tail, symmetric) for arc, head, tail in tx.run("multigraph/mirror", arc=kb_id)), None)


def neighbours(tx: Transaction, reach: Reach) -> list[EntitySummary]:
    [(_, found)] = tx.run("multigraph/neighbours", **msgspec.structs.asdict(reach), listed=True)
    return msgspec.convert(found, list[EntitySummary])


def degree(tx: Transaction, reach: Reach) -> int:
    [(count, _)] = tx.run("multigraph/neighbours", **msgspec.structs.asdict(reach), listed=False)
    return int(count)


def sample(tx: Transaction, entities: list[str], size: int, seed: int, symmetric: Collection[str]) -> list[GraphArc]:
    """Up to `size` arcs of each entity. Its arcs' hashes form a ring, and the seed says where to start reading it."""
    ranges = []
    for entity in entities:
        first, start = arc_key(entity), arc_key(entity, rank=digest(seed, entity))
        ranges += [(entity, start, first + RANKS), (entity, first, start)]
    found = defaultdict(list)
    for place, rank, *row in tx.run("multigraph/sample", ranges=ranges, limit=size):
        found[ranges[place][0]].append(((place, rank), row))
    return [
        _arc(arc, head, tail, symmetric)
        for entity in entities
        for _, (arc, head, tail) in sorted(found[entity], key=itemgetter(0))[:size]
    ]


def labelled_pairs(tx: Transaction, relation: str, limit: int) -> list[Pair]:
    """The ids of the heads and tails of a relation's best facts. A symmetric one gives each pair once."""
    return [(head, tail) for head, tail in tx.run("multigraph/pairs", relation=relation, limit=limit)]


def parallel_labels(
    tx: Transaction, relation: str, symmetric: bool, pairs: Iterable[Pair], limit: int
) -> list[list[bool]]:
    """For each head and tail: whether each of the first `limit` arcs between them states the relation that way."""
    asked = {"pairs": with_keys(pairs), "ranks": RANKS, "relation": relation, "symmetric": symmetric}
    rows = tx.run("multigraph/parallel_labels", **asked, limit=limit)
    return [states for (states,) in rows]


def _arc(
    arc: Mapping[str, Any], head: Mapping[str, str], tail: Mapping[str, str], symmetric: Collection[str]
) -> GraphArc:
    forwards, backwards = set(arc["relations"] or ()), set(arc["inverse_relations"] or ())
    mutual = (forwards | backwards).intersection(symmetric)
    return GraphArc(
        kb_id=arc["kb_id"],
        head=head["name"],
        tail=tail["name"],
        head_id=head["kb_id"],
        tail_id=tail["kb_id"],
        relations=tuple(sorted(forwards | mutual)),
        inverse_relations=tuple(sorted(backwards | mutual)),
        document=arc["document"],
        sentence=arc["sentence"],
        head_span=arc["head"] and tuple(arc["head"]),
        tail_span=arc["tail"] and tuple(arc["tail"]),
        imported=bool(arc["imported"]),
        mirrored="mirrored" in arc,
    )
