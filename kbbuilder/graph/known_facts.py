"""Known facts. Each row is kept as the user gave it, and is an arc while both its entities are in the graph."""

from collections.abc import Iterable, Mapping

import msgspec

from kbbuilder.config import Config
from kbbuilder.graph import arcs, evidence
from kbbuilder.graph.transaction import ROOT, Transaction
from kbbuilder.records import digest
from kbbuilder.records.user_knowledge import KnownFact

_STALE = "stale"


class KnownRow(msgspec.Struct, frozen=True):
    kb_id: str
    source: str
    head: str
    relation: str
    tail: str


def replace_source(tx: Transaction, source: str, facts: Iterable[KnownFact]) -> list[KnownRow]:
    """Make these the known facts from this source, and return them."""
    triples = sorted({(fact.head, fact.relation, fact.tail) for fact in facts})
    given = [KnownRow(digest("known", source, triple), source, *triple) for triple in triples]
    stored = {kb_id for (kb_id,) in tx.run("material/known_from", source=source)}
    gone = list(stored - {row.kb_id for row in given})
    come = [row for row in given if row.kb_id not in stored]
    evidence.replace(tx, gone)
    arcs.delete(tx, gone)
    tx.run("material/delete_known", ids=gone)
    tx.run("material/create_known", rows=msgspec.to_builtins(come))
    if gone or come:
        mark_stale(tx)
    return given


def page(tx: Transaction, after: str, limit: int) -> list[KnownRow]:
    return [msgspec.convert(row, KnownRow) for (row,) in tx.run("material/known", after=after, limit=limit)]


def rows(tx: Transaction, ids: list[str]) -> list[KnownRow]:
    return [msgspec.convert(row, KnownRow) for (row,) in tx.run("material/known_by_id", ids=ids)]


def link(tx: Transaction, pairs: Mapping[KnownRow, tuple[str, str] | None], config: Config) -> None:
    """Give each row an arc between this pair of entity ids, or none."""
    new = (
        evidence.from_known(row.kb_id, row.source, pair[0], row.relation, pair[1], config)
        for row, pair in pairs.items()
        if pair
    )
    gone, come = evidence.replace(tx, [row.kb_id for row in pairs], new)
    arcs.delete(tx, [row["kb_id"] for row in gone])
    tx.run("material/create_arcs", arcs=come)


def stamp(tx: Transaction) -> str | None:
    """What the arcs of known facts were last derived from, or None if there are no known facts."""
    found: str | None = tx.run("schema/root", root=ROOT)[0]["known"]
    return found


def restamp(tx: Transaction, new: str, *, expected: str | None = None) -> None:
    tx.run("material/stamp_known", root=ROOT, stamp=new, expected=expected)


def mark_stale(tx: Transaction) -> None:
    restamp(tx, _STALE)


def users_relationships(tx: Transaction, kind: str, name_property: str) -> list[tuple[str | None, str | None]]:
    return [(head, tail) for head, tail in tx.run("material/users_relationships", type=kind, property=name_property)]


def imported_sources(tx: Transaction) -> list[str]:
    """The sources of all known facts and verdicts."""
    return [source for (source,) in tx.run("material/sources")]
