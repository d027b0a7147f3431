"""Adds, replaces and removes documents, with their mentions, arcs, evidence and facts.

A batch is all or nothing, but for the arcs of very large documents, which `arcs.complete` must follow up.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from msgspec.structs import replace

from kbbuilder.graph import arcs, entities, evidence, heirs, holders, known_facts, packing, paths, pending
from kbbuilder.graph.decisions import Resolver
from kbbuilder.graph.documents import REMOVED, State, parses, states, with_arcs
from kbbuilder.graph.holders import Described, Holders, Holding, Versions
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Entity, Parse, digest
from kbbuilder.records.stamps import ARCS, PARSE, PARTIAL, WHOLE, encode_stamp
from kbbuilder.records.stored import Parsed

_UNPARSED = "none"
"""Stands for a version of the analysis, and differs from every real one."""


@dataclass(frozen=True)
class Draft:
    """A parsed document as it is written if no decision bears on it. It is made before the write lock is taken."""

    parsed: Parsed
    properties: dict[str, Any]
    arcs: Sequence[arcs.Row]


def draft(parsed: Parsed) -> Draft:
    return Draft(parsed, packing.pack(parsed), arcs.derived(parsed, {}, {}))


@dataclass(frozen=True)
class _Linked:
    """A parsed document with people's decisions applied."""

    kb_id: str
    analysis_version: str
    properties: dict[str, Any]
    forms: Mapping[str, list[str]]
    """What it adds to each entity's tally."""
    arcs: Sequence[arcs.Row]


def assign(
    tx: Transaction,
    stored: Mapping[str, Holding],
    wanted: Mapping[str, Holders],
    offered: Callable[[str], Versions] = lambda _: {},
    drafts: Mapping[str, Draft] = MappingProxyType({}),
    given: Callable[[str], Described] = lambda _: {},
) -> int:
    """Give each document these holders, and the text that they choose. One with no holders is removed.

    `stored` has the holdings as this transaction read them, and `offered` gives the texts that the graph may lack. A
    new text that is not among the `drafts` is stored with its parse pending. `given` gives the metadata of the sources
    that were read again. Returns the number of arcs written.
    """
    ready = {kb_id: each.parsed.document.version for kb_id, each in drafts.items()}
    in_hand = {kb_id: {ready.get(kb_id), stored[kb_id].version if kb_id in stored else None} for kb_id in wanted}
    needing = {k for k, own in wanted.items() if len({*own.values()}) > 1 or not {*own.values()} <= in_hand[k]}
    texts_of = holders.versions(tx, {kb_id: stored[kb_id] for kb_id in needing & stored.keys()}) if needing else {}
    rows, batch, extras = [], [], {}
    for kb_id, own in wanted.items():
        if not own:
            continue
        texts = {**texts_of.get(kb_id, {}), **offered(kb_id)} if kb_id in needing else {}
        metadata = holders.described(own, stored.get(kb_id), given(kb_id))
        version, extras[kb_id] = holders.chosen(own), holders.pack(own, texts, metadata)
        if kb_id in stored and stored[kb_id].version == version:
            rows.append({"kb_id": kb_id, **extras[kb_id]})
        elif ready.get(kb_id) == version:
            batch.append(drafts[kb_id])
        else:
            batch.append(draft(Parsed(texts[version], Parse((), ()), _UNPARSED)))
    if rows:
        tx.run("documents/update", documents=rows)
    doomed = [kb_id for kb_id, own in wanted.items() if not own and kb_id in stored]
    if not (batch or doomed):
        return 0
    current = states(tx, [*doomed, *(each.parsed.document.kb_id for each in batch)])
    heirs.count(tx, current, (each.parsed for each in batch))
    linked = _linked(tx, batch, extras)
    deferred = _replace(tx, current, linked)
    if doomed:
        tx.run("documents/delete", ids=[kb_id for kb_id in doomed if kb_id not in deferred])
        husk = {"version": REMOVED, "parse": None, **_standing("", True)}
        tx.run("documents/update", documents=[{"kb_id": kb_id, **husk} for kb_id in doomed if kb_id in deferred])
    return sum(len(document.arcs) for document in linked)


def refresh(tx: Transaction, batch: Sequence[Draft]) -> None:
    """Write documents that were read from the graph, unless they were edited, removed or refreshed since."""
    by_id = {each.parsed.document.kb_id: each for each in batch}
    due = {
        kb_id: state
        for kb_id, state in states(tx, list(by_id)).items()
        if state.version == (parsed := by_id[kb_id].parsed).document.version
        and (state.stamp[PARSE] != parsed.analysis_version or ARCS not in state.stamp)
    }
    if due:
        heirs.count(tx, due, (by_id[kb_id].parsed for kb_id in due))
        _replace(tx, due, _linked(tx, [by_id[kb_id] for kb_id in due], {}))


def relink(tx: Transaction, documents: list[str]) -> None:
    """Derive these documents' arcs again from their stored parses, if their stamps ask for it."""
    refresh(tx, list(map(draft, parses(tx, documents))))


def mend(tx: Transaction, documents: list[str]) -> None:
    """Have those of these documents relinked whose arcs no longer fit their parse, as when someone deleted one."""
    whole = [kb_id for kb_id, state in states(tx, documents).items() if state.stamp.get(ARCS) == WHOLE]
    fitting = {stored.document.kb_id for stored in with_arcs(tx, whole)}
    pending.relink(tx, [kb_id for kb_id in whole if kb_id not in fitting])


def _linked(tx: Transaction, batch: Sequence[Draft], extras: Mapping[str, dict[str, Any]]) -> list[_Linked]:
    resolver = Resolver(tx, (entity.kb_id for each in batch for entity in each.parsed.parse.entities))
    return [_link(each, resolver, extras.get(each.parsed.document.kb_id, {})) for each in batch]


def _link(drafted: Draft, resolver: Resolver, extras: dict[str, Any]) -> _Linked:
    parsed, document = drafted.parsed, drafted.parsed.document
    members: dict[str, list[tuple[Entity, bool]]] = defaultdict(list)
    moves, types = {}, {}
    decisions: set[str] = set()
    for entity in parsed.parse.entities:
        target, applied = resolver.follow(entity.kb_id, document.kb_id)
        merged = target != entity.kb_id and applied[-1].kind == "merge"
        if (typing := resolver.typing(entity.kb_id, applied)) and typing.type:
            types[entity.kb_id] = typing.type
            decisions.add(typing.kb_id)
        members[target].append((replace(entity, type=types.get(entity.kb_id, entity.type)), merged))
        decisions.update(decision.kb_id for decision in applied)
        if target != entity.kb_id:
            moves[entity.kb_id] = target
    derived = arcs.derived(parsed, moves, types) if moves or types else drafted.arcs
    properties = drafted.properties | {
        **extras,
        "arcs": len(derived),
        "relinked": [f"{entity} {target}" for entity, target in sorted(moves.items())] or None,
        "retyped": [f"{entity} {kind}" for entity, kind in sorted(types.items())] or None,
        "decisions": sorted(decisions) or None,
        "revision": digest(document.version, parsed.analysis_version, moves, types),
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
        [arc for each in new if each.kb_id not in deferred for arc in each.arcs],
    )
    if unmentioned:
        evidence.replace(tx, [arc for (arc,) in tx.run("entities/delete_imported_arcs", ids=unmentioned)])
        tx.run("entities/delete", ids=unmentioned)
    known_facts.mark_stale(tx)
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
