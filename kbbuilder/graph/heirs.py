"""Makes decisions follow their entities when documents are parsed again, which can give an entity another id.

An entity's heir is the one that most of its documents now have in its place. Each document is counted in the
transaction that replaces its parse, and the decisions move once all are, so neither order nor a crash matters.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

import msgspec
from msgspec.structs import replace

from kbbuilder.graph import decisions, documents, entities
from kbbuilder.graph.documents import State
from kbbuilder.graph.transaction import ROOT, Transaction
from kbbuilder.records import VALUES, Entity, Mention, Parse
from kbbuilder.records.ids import NAME_ID_LENGTH
from kbbuilder.records.stamps import PARSE
from kbbuilder.records.stored import Decision, Parsed, decision_id

Tally = dict[str, Counter[str]]
"""For an entity, or for a split within its own documents: how many documents have each entity in its place."""

_NEARBY = 4
"""So many of the mentions that start before a span's end may overlap it."""


def count(tx: Transaction, stored: Mapping[str, State], parsed: Iterable[Parsed]) -> None:
    """Call this before these parses replace the stored ones. Only those that another analysis made are counted."""
    batch = [p for p in parsed if (was := stored.get(p.document.kb_id)) and was.stamp[PARSE] != p.analysis_version]
    if not (batch and (decided := decisions.every(tx))):
        return
    watched = {entity for each in decided for entity in (each.entity, each.into) if entity}
    splits = defaultdict(list)
    for split in decided:
        for document in split.documents:
            splits[document, split.entity].append(split.kb_id)
    tally, new = _tally(tx), {each.document.kb_id: each for each in batch}
    for old in documents.parses(tx, list(new)):
        document = old.document.kb_id
        for entity, heir in _heirs(old, new[document], watched):
            for key in (entity, *splits[document, entity]):
                tally.setdefault(key, Counter())[heir] += 1
    tx.run("decisions/set_heirs", root=ROOT, heirs=msgspec.json.encode(tally).decode() if tally else None)


def _heirs(old: Parsed, new: Parsed, watched: Container[str]) -> Iterator[tuple[str, str]]:
    """For each watched entity, the one that now covers most of the words that named it, or else has its name."""
    before, now = ({each.kb_id: each for each in one.parse.entities} for one in (old, new))
    names = _names(new.parse) if new.document.text == old.document.text else []
    shared: dict[str, Counter[str]] = defaultdict(Counter)
    for was in _names(old.parse):
        if was.entity and was.entity in watched:
            stop = bisect_left(names, was.end, key=lambda mention: mention.start)
            for each in names[max(0, stop - _NEARBY) : stop]:
                if each.entity and (each.type in VALUES) == (was.type in VALUES):
                    shared[was.entity][each.entity] += max(0, min(was.end, each.end) - max(was.start, each.start))
    for entity in (each for each in old.parse.entities if each.kb_id in watched):
        if entity.kb_id in now:
            yield entity.kb_id, entity.kb_id
        elif letters := +shared[entity.kb_id]:
            yield entity.kb_id, max(sorted(letters), key=letters.__getitem__)
        else:  # The text has changed too, or an older parse lacks a mention that is alone in its sentence.
            called = [kb_id for kb_id in now.keys() - before.keys() if _is_renamed(entity, now[kb_id])]
            if len(called) == 1:
                yield entity.kb_id, called[0]


def _names(parse: Parse) -> list[Mention]:
    return [each for each in parse.mentions if each.kind not in ("pronoun", "description")]


def _is_renamed(old: Entity, new: Entity) -> bool:
    short, full = sorted((f" {old.name} ", f" {new.name} "), key=len)
    is_alike = old.kb_id[:NAME_ID_LENGTH] == new.kb_id[:NAME_ID_LENGTH] or short in full or old.name in new.aliases
    return is_alike and (old.type in VALUES) == (new.type in VALUES)


def are_counted(tx: Transaction) -> bool:
    return bool(_tally(tx))


def inherit(tx: Transaction) -> list[Decision]:
    """Move each decision to the heirs of its entities. Returns those that it would not be safe to move."""
    tally, decided = _tally(tx), decisions.every(tx)
    tx.run("decisions/set_heirs", root=ROOT, heirs=None)
    wanted = {old: new for old in decided if (new := _inherited(old, tally)) != old}
    present = entities.with_prefixes(tx, {new.entity for new in wanted.values()})
    taken = {each.kb_id for each in decided if each not in wanted}
    for old in wanted:  # All go first, since one may take the id of another.
        decisions.revoke(tx, old)
    stranded = []
    for old, new in sorted(wanted.items(), key=lambda pair: pair[0].kb_id != pair[1].kb_id):
        heir = next((each for each in present[new.entity] if each.kb_id == new.entity), None)
        # What was decided of one "Jordan" must not spread to a better-known Jordan that it is now taken for.
        spreads = new.kb_id != old.kb_id and heir and 2 * tally[old.entity][new.entity] < heir.documents
        is_done = new.entity == new.into or (new.kind == "retype" and spreads and heir and heir.type == new.type)
        if is_done or spreads or new.kb_id in taken or decisions.is_circular(tx, new):
            stranded += [old] * (not is_done)
            new = replace(old, into=new.into)
        if new.kb_id not in taken:
            taken.add(new.kb_id)
            decisions.record(tx, new)
    for entity in {each.entity for pair in wanted.items() for each in pair if each.kind == "rename"}:
        entities.rename(tx, entity)
    return stranded


def _inherited(decision: Decision, tally: Tally) -> Decision:
    """A split keeps its id, as do the entity that it made and a verdict on a fact."""

    def heir(entity: str, key: str) -> str:
        counts = tally.get(key) or tally.get(entity) or {entity: 1}
        return min(counts, key=lambda each: (-counts[each], each != entity, each))

    entity = heir(decision.entity, decision.kb_id)
    kb_id = decision.kb_id if decision.kind == "split" or decision.relation else decision_id(decision.kind, entity)
    return replace(decision, kb_id=kb_id, entity=entity, into=decision.into and heir(decision.into, decision.into))


def _tally(tx: Transaction) -> Tally:
    stored = next((text for (text,) in tx.run("decisions/heirs", root=ROOT)), None)
    return {key: Counter(counts) for key, counts in msgspec.json.decode(stored or "{}").items()}
