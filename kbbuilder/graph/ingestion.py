"""Adds, replaces and removes documents, with their mentions, arcs, evidence and facts.

A batch is all or nothing, but for the arcs of very large documents, which `arcs.complete` must follow up.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kbbuilder.graph import arcs, entities, evidence, known, packing, paths, pending
from kbbuilder.graph.decisions import Resolver
from kbbuilder.graph.documents import REMOVED, State, parses, set_sources, states, with_arcs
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


def store(tx: Transaction, batch: Sequence[Parsed], seen: Mapping[str, str]) -> tuple[int, list[Parsed]]:
    """Write documents from their sources. `seen` has the version that each had in the graph when the job looked.

    Returns the number of arcs written, and the documents that another job has since stored in a version that may be
    the newer one. Those are left alone.
    """
    current = states(tx, [parsed.document.kb_id for parsed in batch])
    due: list[Parsed] = []
    overtaken: list[Parsed] = []
    for parsed in batch:
        document = parsed.document
        state = current.get(document.kb_id)
        if state and state.version == document.version:
            continue
        if state and state.version not in (seen.get(document.kb_id), REMOVED) and state.sources[-1] >= document.source:
            overtaken.append(parsed)
        else:
            due.append(parsed)
    return _write(tx, due, current), overtaken


def refresh(tx: Transaction, batch: Sequence[Parsed]) -> None:
    """Write documents that were read from the graph, unless they were edited, removed or refreshed since."""
    current = states(tx, [parsed.document.kb_id for parsed in batch])
    due = [
        parsed
        for parsed in batch
        if (state := current.get(parsed.document.kb_id))
        and state.version == parsed.document.version
        and (state.stamp[PARSE] != parsed.analysis_version or ARCS not in state.stamp)
    ]
    _write(tx, due, current)


def _write(tx: Transaction, batch: Sequence[Parsed], current: Mapping[str, State]) -> int:
    if not batch:
        return 0
    resolver = Resolver(tx, (entity.kb_id for parsed in batch for entity in parsed.parse.entities))
    linked = [_link(parsed, resolver, current.get(parsed.document.kb_id)) for parsed in batch]
    _replace(tx, {each.kb_id: current[each.kb_id] for each in linked if each.kb_id in current}, linked)
    return sum(len(document.arcs) for document in linked)


def relink(tx: Transaction, documents: list[str]) -> None:
    """Derive these documents' arcs again from their stored parses, if their stamps ask for it."""
    refresh(tx, parses(tx, documents))


def mend(tx: Transaction, documents: list[str]) -> None:
    """Have those of these documents relinked whose arcs no longer fit their parse, as when someone deleted one."""
    whole = [kb_id for kb_id, state in states(tx, documents).items() if state.stamp.get(ARCS) == WHOLE]
    fitting = {stored.document.kb_id for stored in with_arcs(tx, whole)}
    pending.relink(tx, [kb_id for kb_id in whole if kb_id not in fitting])


def withdraw(tx: Transaction, sources: Mapping[str, set[str] | None]) -> int:
    """Take each document from these sources, or for None from all. Returns how many had none left and were removed."""
    current = states(tx, list(sources))
    left = {kb_id: {*state.sources} - (sources[kb_id] or {*state.sources}) for kb_id, state in current.items()}
    set_sources(tx, {kb_id: own for kb_id, own in left.items() if own})
    stored = {kb_id: state for kb_id, state in current.items() if not left[kb_id]}
    deferred = _replace(tx, stored, [])
    tx.run("documents/delete", ids=[kb_id for kb_id in stored if kb_id not in deferred])
    husks = [{"kb_id": kb_id, "version": REMOVED, "parse": None, **_standing("", True)} for kb_id in deferred]
    tx.run("documents/update", documents=husks)
    return len(stored)


def _link(parsed: Parsed, resolver: Resolver, state: State | None) -> _Linked:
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
        **packing.pack_sources(state.sources if state and state.version == document.version else [document.source]),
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
        paths.drop_through(tx, list(old))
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
