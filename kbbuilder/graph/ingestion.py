"""Adds, replaces and removes documents, with their mentions, arcs, evidence and facts.

A batch is all or nothing, but for the arcs of very large documents, which `arcs.complete` must follow up.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kbbuilder.graph import arcs, entities, evidence, known, packing, pending
from kbbuilder.graph.decisions import Resolver
from kbbuilder.graph.documents import REMOVED, State, parses, states, with_arcs
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, Entity, arcs_of, digest
from kbbuilder.records.stamps import ARCS, PARSE, PARTIAL, WHOLE, encode_stamp
from kbbuilder.records.stored import Parsed


@dataclass(frozen=True)
class _Linked:
    """A parsed document with people's decisions applied."""

    kb_id: str
    analysis_version: str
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
            if state.stamp[PARSE] != parsed.analysis_version or ARCS not in state.stamp:
                due.append(parsed)
        elif not only_stored:
            due.append(parsed)
    if not due:
        return 0
    resolver = Resolver(tx, (entity.kb_id for parsed in due for entity in parsed.parse.entities))
    linked = [_link(parsed, resolver) for parsed in due]
    _replace(tx, {each.kb_id: current[each.kb_id] for each in linked if each.kb_id in current}, linked)
    return sum(len(document.arcs) for document in linked)


def relink(tx: Transaction, documents: list[str]) -> None:
    """Derive these documents' arcs again from their stored parses, if their stamps ask for it."""
    store(tx, parses(tx, documents), only_stored=True)


def mend(tx: Transaction, documents: list[str]) -> None:
    """Have those of these documents relinked whose arcs no longer fit their parse, as when someone deleted one."""
    whole = [kb_id for kb_id, state in states(tx, documents).items() if state.stamp.get(ARCS) == WHOLE]
    fitting = {stored.document.kb_id for stored in with_arcs(tx, whole)}
    pending.relink(tx, [kb_id for kb_id in whole if kb_id not in fitting])


def remove(tx: Transaction, documents: list[str]) -> int:
    stored = states(tx, documents)
    deferred = _replace(tx, stored, [])
    tx.run("documents/delete", ids=[kb_id for kb_id in stored if kb_id not in deferred])
    husks = [{"kb_id": kb_id, "version": REMOVED, "parse": None, **_standing("", True)} for kb_id in deferred]
    tx.run("documents/update", documents=husks)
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
    derived = list(arcs_of(document.kb_id, packing.relinked(parsed.parse, moves)))
    properties = packing.pack(parsed) | {
        "arcs": len(derived),
        "relinked": [f"{entity} {target}" for entity, target in sorted(moves.items())] or None,
        "decisions": sorted(decisions) or None,
        "revision": digest(document.version, parsed.analysis_version, moves),
    }
    forms = {target: entities.forms_of(group) for target, group in members.items()}
    return _Linked(document.kb_id, parsed.analysis_version, properties, forms, derived)


def _replace(tx: Transaction, old: Mapping[str, State], new: Sequence[_Linked]) -> set[str]:
    """Returns the documents whose arcs did not fit in this transaction, and are left for `arcs.complete`."""
    deferred = _too_many_arcs(old, new)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    if old:
        evidence.replace(tx, list(old))
        for entity, forms in tx.run("documents/delete_mentions", ids=list(old)):
            tallies[entity].subtract(forms)
    for document in new:
        for entity, forms in document.forms.items():
            tallies[entity].update(forms)
    unmentioned = entities.retally(tx, tallies)
    tx.run("documents/write", documents=[_document_row(document, document.kb_id in deferred) for document in new])
    arcs.exchange(
        tx,
        [kb_id for kb_id in old if kb_id not in deferred],
        [(each.properties["id"], arc) for each in new if each.kb_id not in deferred for arc in each.arcs],
    )
    if unmentioned:
        evidence.replace(tx, [arc for (arc,) in tx.run("entities/delete_imported_arcs", ids=unmentioned)])
        tx.run("entities/delete", ids=unmentioned)
    known.mark_stale(tx)
    return deferred


def _too_many_arcs(old: Mapping[str, State], new: Sequence[_Linked]) -> set[str]:
    deferred = {kb_id for kb_id, state in old.items() if state.progress is not None}
    work = Counter({kb_id: state.arcs for kb_id, state in old.items()})
    work.update({document.kb_id: len(document.arcs) for document in new})
    total = 0
    for kb_id, size in reversed(work.most_common()):
        total += size
        if total > arcs.ARCS_PER_TRANSACTION:
            deferred.add(kb_id)
    return deferred


def _standing(analysis_version: str, deferred: bool) -> dict[str, Any]:
    stamp = encode_stamp({PARSE: analysis_version, ARCS: PARTIAL if deferred else WHOLE})
    return {"stamp": stamp, "progress": arcs.CLEARING if deferred else None}


def _document_row(document: _Linked, deferred: bool) -> dict[str, Any]:
    mentions = [
        {"kb_id": digest(document.kb_id, entity), "entity": entity, "forms": forms}
        for entity, forms in document.forms.items()
    ]
    properties = document.properties | _standing(document.analysis_version, deferred)
    return {"kb_id": document.kb_id, "properties": properties, "mentions": mentions}
