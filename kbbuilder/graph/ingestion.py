"""Adds, replaces and removes documents, with their mentions, arcs, evidence and facts, each batch all or nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kbbuilder.graph import entities, evidence, known, neighbours, packing, pending
from kbbuilder.graph.decisions import Resolver
from kbbuilder.graph.documents import parses, states, with_arcs
from kbbuilder.graph.neighbours import key_prefix
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, Entity, arcs_of, digest
from kbbuilder.records.stamps import ARCS, PARSE, encode_stamp, lacks
from kbbuilder.records.stored import Parsed

ARCS_PER_STATEMENT = 10_000


@dataclass(frozen=True)
class _Linked:
    """A parsed document with people's decisions applied."""

    kb_id: str
    properties: dict[str, Any]
    forms: Mapping[str, list[str]]
    """What it adds to each entity's tally."""
    arcs: Sequence[Arc]


def store(tx: Transaction, batch: Sequence[Parsed], *, only_stored: bool = False) -> int:
    """Write these documents unless another job just did, and return the number of arcs written.

    With `only_stored` they were read from the graph, and any that has since been edited or removed is left alone.
    """
    current = states(tx, [parsed.document.kb_id for parsed in batch])
    due = []
    for parsed in batch:
        state = current.get(parsed.document.kb_id)
        if state and state.version == parsed.document.version:
            if lacks(state.stamp, {PARSE: parsed.analysis_version, ARCS: "1"}):
                due.append(parsed)
        elif not only_stored:
            due.append(parsed)
    if not due:
        return 0
    resolver = Resolver(tx, (entity.kb_id for parsed in due for entity in parsed.parse.entities))
    linked = [_link(parsed, resolver) for parsed in due]
    _replace(tx, [document.kb_id for document in linked if document.kb_id in current], linked)
    return sum(len(document.arcs) for document in linked)


def relink(tx: Transaction, documents: list[str]) -> None:
    """Derive these documents' arcs again from their stored parses, if their stamps ask for it."""
    store(tx, parses(tx, documents), only_stored=True)


def mend(tx: Transaction, documents: list[str]) -> None:
    """Have those of these documents relinked whose arcs no longer fit their parse, as when someone deleted one."""
    whole = {stored.document.kb_id for stored in with_arcs(tx, documents)}
    pending.relink(tx, [kb_id for kb_id in documents if kb_id not in whole])


def remove(tx: Transaction, documents: list[str]) -> int:
    stored = list(states(tx, documents))
    _replace(tx, stored, [])
    tx.run("documents/delete", ids=stored)
    return len(stored)


def _link(parsed: Parsed, resolver: Resolver) -> _Linked:
    document = parsed.document
    members: dict[str, list[tuple[Entity, bool]]] = defaultdict(list)
    moves = {}
    decisions: set[str] = set()
    for entity in parsed.parse.entities:
        target, applied = resolver.follow(entity.kb_id, document.kb_id)
        merged = target != entity.kb_id and applied[-1].kind == "merge"
        members[target].append((entity, merged))
        decisions.update(decision.kb_id for decision in applied)
        if target != entity.kb_id:
            moves[entity.kb_id] = target
    arcs = list(arcs_of(document.kb_id, packing.relinked(parsed.parse, moves)))
    properties = packing.pack(parsed) | {
        "arcs": len(arcs),
        "relinked": [f"{entity} {target}" for entity, target in sorted(moves.items())] or None,
        "decisions": sorted(decisions) or None,
        "revision": digest(document.version, parsed.analysis_version, moves),
        "stamp": encode_stamp({PARSE: parsed.analysis_version, ARCS: "1"}),
    }
    forms = {target: entities.forms_of(group) for target, group in members.items()}
    return _Linked(document.kb_id, properties, forms, arcs)


def _replace(tx: Transaction, old: list[str], new: Sequence[_Linked]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    with neighbours.watching(tx, old, (arc.pair for document in new for arc in document.arcs)):
        if old:
            evidence.replace(tx, old)
            tx.run("arcs/delete", prefixes=old)
            for entity, forms in tx.run("documents/delete_mentions", ids=old):
                tallies[entity].subtract(forms)
        for document in new:
            for entity, forms in document.forms.items():
                tallies[entity].update(forms)
        unmentioned = entities.retally(tx, tallies)
        tx.run("documents/write", documents=[_document_row(document) for document in new])
        arcs = [(document.properties["id"], arc) for document in new for arc in document.arcs]
        for start in range(0, len(arcs), ARCS_PER_STATEMENT):
            _create_arcs(tx, arcs[start : start + ARCS_PER_STATEMENT])
    if unmentioned:
        evidence.replace(tx, [arc for (arc,) in tx.run("entities/delete_imported_arcs", ids=unmentioned)])
        tx.run("entities/delete", ids=unmentioned)
    known.mark_stale(tx)


def _document_row(document: _Linked) -> dict[str, Any]:
    mentions = [
        {"kb_id": digest(document.kb_id, entity), "entity": entity, "forms": forms}
        for entity, forms in document.forms.items()
    ]
    return {"kb_id": document.kb_id, "properties": document.properties, "mentions": mentions}


def _create_arcs(tx: Transaction, arcs: Sequence[tuple[str, Arc]]) -> None:
    ends: dict[str, int] = {}
    strings: dict[str, int] = {}
    rows = []
    for document, arc in arcs:
        head, tail = arc.pair
        rows.append(
            [
                ends.setdefault(head, len(ends)),
                ends.setdefault(tail, len(ends)),
                arc.kb_id,
                strings.setdefault(document, len(strings)),
                strings.setdefault(arc.excerpt, len(strings)),
                [arc.head.start, arc.head.end],
                [arc.tail.start, arc.tail.end],
                arc.path,
                key_prefix(head) + arc.rank,
                key_prefix(tail) + arc.rank,
                key_prefix(head, tail) + arc.rank,
            ]
        )
    tx.run("arcs/create", entities=list(ends), strings=list(strings), arcs=rows)
