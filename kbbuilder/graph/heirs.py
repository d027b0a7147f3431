"""Makes decisions follow their entities when documents are parsed again, which can give an entity another id.

An entity's heir is the one that most of its documents now have in its place. Each document is counted in the
transaction that replaces its parse, and the decisions move once all are, so neither order nor a crash matters.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from kbbuilder.graph import decisions, documents, entities
from kbbuilder.graph.transaction import ROOT, Transaction
from kbbuilder.records import VALUES, Entity, Mention, Parse
from kbbuilder.records.ids import NAME_ID_LENGTH
from kbbuilder.records.stored import Decision, Parsed, decision_id

Tally = dict[str, Counter[str]]
"""For an entity, or for a split within its own documents: how many documents have each entity in its place."""

_NEARBY = 4
"""So many of the mentions that start before a span's end may overlap it."""


def count(tx: Transaction, batch: Sequence[Parsed]) -> None:
    """Call this before these parses replace the stored ones."""
    if not (batch and (decided := decisions.every(tx))):
        return
    watched = {entity for each in decided for entity in (each.entity, each.into)}
    splits = defaultdict(list)
    for split in decided:
        for document in split.documents:
            splits[document, split.entity].append(split.kb_id)
    tally, new = _tally(tx), {each.document.kb_id: each.parse for each in batch}
    for old in documents.parses(tx, list(new)):
        document = old.document.kb_id
        for entity in old.parse.entities:
            if entity.kb_id in watched and (heir := in_place_of(entity, old.parse, new[document])):
                for key in (entity.kb_id, *splits[document, entity.kb_id]):
                    tally.setdefault(key, Counter())[heir] += 1
    tx.run("decisions/set_heirs", root=ROOT, heirs=msgspec.json.encode(tally).decode() if tally else None)


def in_place_of(entity: Entity, old: Parse, new: Parse) -> str | None:
    """The entity of the new parse that covers most of the words that named this one, or else that has its name."""
    alike = {each.kb_id: each for each in new.entities if (each.type in VALUES) == (entity.type in VALUES)}
    if entity.kb_id in alike:
        return entity.kb_id
    names = [mention for mention in _names(new) if mention.entity in alike]
    shared: Counter[str] = Counter()
    for was in _names(old):
        if was.entity == entity.kb_id:
            stop = bisect_left(names, was.end, key=lambda mention: mention.start)
            for now in names[max(0, stop - _NEARBY) : stop]:
                shared[now.entity or ""] += max(0, min(was.end, now.end) - max(was.start, now.start))
    if +shared:
        return max(sorted(shared), key=shared.__getitem__)
    # A parse may lack the mentions that are alone in their sentence.
    fresh = [alike[kb_id] for kb_id in alike.keys() - {each.kb_id for each in old.entities}]
    called = [each.kb_id for each in fresh if _is_renamed(entity, each)]
    return called[0] if len(called) == 1 else None


def _names(parse: Parse) -> Iterator[Mention]:
    return (each for one in parse.sentences for each in one.mentions if each.kind not in ("pronoun", "description"))


def _is_renamed(old: Entity, new: Entity) -> bool:
    short, full = sorted((f" {old.name} ", f" {new.name} "), key=len)
    return old.kb_id[:NAME_ID_LENGTH] == new.kb_id[:NAME_ID_LENGTH] or short in full or old.name in new.aliases


def are_counted(tx: Transaction) -> bool:
    return bool(_tally(tx))


def inherit(tx: Transaction) -> list[Decision]:
    """Move each decision to the heirs of its entities. Returns those that it would not be safe to move."""
    tally, decided = _tally(tx), decisions.every(tx)
    tx.run("decisions/set_heirs", root=ROOT, heirs=None)
    wanted = {old: new for old in decided if (new := _inherited(old, tally)) != old}
    present = entities.with_prefixes(tx, {new.entity for new in wanted.values()})
    moving, stranded = {}, []
    for old, new in wanted.items():
        if new.entity == new.into:
            continue
        # What was decided of one "Jordan" must not spread to a better-known Jordan that it is now taken for.
        mentioning = sum(each.documents for each in present[new.entity])
        if old.kind != "split" and new.entity != old.entity and 2 * tally[old.entity][new.entity] < mentioning:
            stranded.append(old)
        else:
            moving[old] = new
    taken = {each.kb_id for each in decided if each not in moving}
    for old in moving:  # All go first, since one may take the id of another.
        decisions.revoke(tx, old)
    for old, new in moving.items():
        if new.kb_id in taken or decisions.is_circular(tx, new):
            stranded.append(old)
            new = old
        if new.kb_id not in taken:
            taken.add(new.kb_id)
            decisions.record(tx, new)
    for entity in {each.entity for pair in moving.items() for each in pair if each.kind == "rename"}:
        entities.rename(tx, entity)
    return stranded


def _inherited(decision: Decision, tally: Tally) -> Decision:
    """A split keeps its id, and so does the entity that it made."""

    def heir(entity: str, key: str) -> str:
        counts = tally.get(key) or tally.get(entity) or {entity: 1}
        return min(counts, key=lambda each: (-counts[each], each != entity, each))

    entity = heir(decision.entity, decision.kb_id)
    kb_id = decision.kb_id if decision.kind == "split" else decision_id(decision.kind, entity)
    return replace(decision, kb_id=kb_id, entity=entity, into=decision.into and heir(decision.into, decision.into))


def _tally(tx: Transaction) -> Tally:
    stored = next((text for (text,) in tx.run("decisions/heirs", root=ROOT)), None)
    return {key: Counter(counts) for key, counts in msgspec.json.decode(stored or "{}").items()}
