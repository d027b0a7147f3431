"""Finds stored documents, and reads them back with their arcs and votes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from kbbuilder.graph import packing
from kbbuilder.graph.ballots import decode_ballot
from kbbuilder.graph.keys import key_prefix
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import arcs_of
from kbbuilder.records.documents import Metadata
from kbbuilder.records.labels import Phrase
from kbbuilder.records.stamps import Stamp, decode_stamp
from kbbuilder.records.stored import Parsed, StoredDocument

REMOVED = "removed"
"""The version of a removed document whose node stays until its last arc has gone."""


class State(NamedTuple):
    version: str
    revision: str
    stamp: Stamp
    arcs: int
    progress: int | None


class Reference(msgspec.Struct, frozen=True):
    kb_id: str
    id: str
    source: str
    url: str | None = None
    route: str | None = None
    """How the source was reached. None for a document that only this source holds, and through no link."""

    @property
    def name(self) -> str:
        return self.id if self.source in self.id else f"{self.id} ({self.source})"


def states(tx: Transaction, ids: list[str]) -> dict[str, State]:
    return {
        kb_id: State(version, revision, decode_stamp(stamp), *rest)
        for kb_id, version, revision, stamp, *rest in tx.run("documents/states", ids=ids)
    }


def of_sources(tx: Transaction, sources: Iterable[str]) -> list[Reference]:
    return _references(tx.run("documents/of_sources", source_keys=list(map(packing.source_key, sources))))


def named(tx: Transaction, names: list[str]) -> list[Reference]:
    """The documents whose id, URL or `kb_id` is one of these."""
    return _references(tx.run("documents/named", names=names))


def described(tx: Transaction, wanted: Metadata) -> list[str]:
    """The `kb_id` of each document whose metadata has every one of these keys, with one of the values given for it."""
    choices = [packing.entries({key: values}) for key, values in wanted.items()]
    return [kb_id for (kb_id,) in tx.run("documents/described", choices=choices)]


def mentioning(tx: Transaction, entity: str) -> list[Reference]:
    return _references(tx.run("entities/documents", entity=entity))


def _references(rows: Iterable[Any]) -> list[Reference]:
    return [Reference(*row) for row in rows]


def sizes(tx: Transaction, after: str, limit: int) -> dict[str, int]:
    """The next documents' lengths, in the order of their ids, which is a random one."""
    return {row["kb_id"]: row["chars"] for row in tx.run("documents/sizes", after=after, limit=limit)}


def sources_of_lengths(tx: Transaction, lengths: list[int]) -> list[str]:
    return [source for (source,) in tx.run("documents/sources_of_lengths", lengths=lengths)]


def of_lengths(tx: Transaction, lengths: list[int], sources: Iterable[str]) -> list[Reference]:
    keys = list(map(packing.source_key, sources))
    return _references(tx.run("documents/of_lengths", lengths=lengths, source_keys=keys))


def unshared_texts(tx: Transaction, ids: list[str]) -> dict[str, str]:
    """The texts of those of these documents that have just one source."""
    return {row["kb_id"]: row["text"] for row in tx.run("documents/unshared_texts", ids=ids)}


def parses(tx: Transaction, ids: list[str]) -> list[Parsed]:
    return [packing.unpack(node) for (node,) in tx.run("documents/read", ids=ids) if "parse" in node]


def with_arcs(tx: Transaction, ids: list[str]) -> list[StoredDocument]:
    """The documents with their arcs, leaving out any that a writer changes or removes during the read."""
    nodes = {node["kb_id"]: node for (node,) in tx.run("documents/read", ids=ids) if "parse" in node}
    joined = (_join(nodes[kb_id], rows) for kb_id, rows in tx.run("arcs/read", ids=list(nodes)))
    return [document for document in joined if document]


def _join(node: Mapping[str, Any], rows: Sequence[Sequence[Any]]) -> StoredDocument | None:
    parsed, moves = packing.unpack(node), packing.moves(node)
    parse = packing.relinked(parsed.parse, moves, packing.types(node))
    arcs = {arc.kb_id: arc for arc in arcs_of(node["kb_id"], parse)}
    rows = [row for row in rows if row[0] in arcs]
    if len(rows) != node["arcs"]:
        return None
    ballots, phrases = {}, {}
    refuted, plausible, added, joining = (set[str]() for _ in range(4))
    for kb_id, is_plausible, votes, phrase, inverse_phrase, is_refuted, *keys in rows:
        (plausible if is_plausible else added).add(kb_id)
        if votes:
            ballots[kb_id] = [decode_ballot(kb_id, vote) for vote in votes]
        if phrase or inverse_phrase:
            phrases[kb_id] = Phrase(phrase or inverse_phrase, not phrase)
        if is_refuted:
            refuted.add(kb_id)
        for key in filter(None, keys):
            joining.update(entity for entity in arcs[kb_id].pair if key.startswith(key_prefix(entity)))
    return StoredDocument(
        parsed.document,
        node["revision"],
        decode_stamp(node["stamp"]),
        sorted(arcs.values(), key=lambda arc: (arc.head.start, arc.tail.start, arc.kb_id)),
        ballots,
        phrases,
        parse.dates(moves),
        refuted=frozenset(refuted),
        plausible=frozenset(plausible),
        added=frozenset(added),
        joining=frozenset(joining),
    )
