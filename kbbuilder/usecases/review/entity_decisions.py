"""People's decisions about entities, and suggestions for them."""

from collections.abc import Sequence

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, Transaction, decisions, documents, entities
from kbbuilder.records import Entity, digest
from kbbuilder.records.ids import NAME_ID_LENGTH
from kbbuilder.records.results import EntitySummary, Suggestion
from kbbuilder.records.stored import Decision, decision_id
from kbbuilder.sources import source_of
from kbbuilder.text.linking import likely_duplicates
from kbbuilder.usecases.building.remove import Directory
from kbbuilder.usecases.querying.entity_lookup import find_one, lookup


def search(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    return list(dict.fromkeys(lookup(tx, [text])[text] + entities.search(tx, text, limit, whole=False)))[:limit]


def suggest(database: Database, limit: int) -> list[Suggestion]:
    by_id = {entity.kb_id: entity for entity in database.read(entities.every)}
    parted = {frozenset((each.entity, each.into)) for each in database.read(decisions.every) if each.kind == "split"}
    records = (Entity(e.kb_id, e.name, e.type, e.aliases, e.value, e.external_id) for e in by_id.values())
    suggestions = [
        Suggestion("merge", (by_id[one], by_id[other]), score, reason)
        for one, other, score, reason in likely_duplicates(records)
        if frozenset((one, other)) not in parted
    ]
    for kb_id, dates in database.read(entities.clashing_births).items():
        reason = "born on " + "; but on ".join(f"{date} in {', '.join(ids[:3])}" for date, ids in dates.items())
        # Dates from the same documents are a misreading, and a split cannot mend it.
        if kb_id in by_id and len({tuple(ids) for ids in dates.values() if ids}) > 1:
            suggestions.append(Suggestion("split", (by_id[kb_id],), 1.0, reason))
    suggestions.sort(key=lambda each: (-each.score, -min(entity.documents for entity in each.entities)))
    return suggestions[:limit]


def merge(tx: Transaction, name: str, into: str) -> Decision:
    entity, target = find_one(tx, name), find_one(tx, into)
    if entity == target:
        raise InputError(f"{name!r} and {into!r} are one entity already")
    summary = f"merge {entity.name} ({entity.type}) into {target.name} ({target.type})"
    decision = Decision(decision_id("merge", entity.kb_id), "merge", entity.kb_id, summary, target.kb_id)
    decisions.record(tx, decision)
    return decision


def split(tx: Transaction, name: str, ids: Sequence[str], new_name: str | None) -> Decision:
    """Make the mentions of an entity in some documents an entity of their own."""
    entity = find_one(tx, name)
    mentioning = documents.mentioning(tx, entity.kb_id)
    directory = Directory(mentioning)
    chosen = {}
    for given in ids:
        found = directory.called(given) or [each for each in mentioning if each.source in (given, source_of(given))]
        if not found:
            some = ", ".join(each.id for each in mentioning[:10])
            raise InputError(f"no document {given!r} mentions {entity.name}; those that do include {some}")
        chosen.update({each.kb_id: each.id for each in found})
    if not chosen or len(chosen) == len(mentioning):
        raise InputError(f"name some, but not all, of the {len(mentioning)} documents that mention {entity.name}")
    taken = {decision.kb_id for decision in decisions.every(tx)}
    kb_id = digest("split", entity.kb_id, sorted(chosen))
    while kb_id in taken:  # The same split was made before, and then merged back.
        kb_id = digest(kb_id)
    into = entity.kb_id[:NAME_ID_LENGTH] + kb_id[:12]
    summary = f"split {entity.name} ({entity.type}) in {', '.join(sorted(chosen.values())[:5])}"
    decision = Decision(kb_id, "split", entity.kb_id, summary, into, tuple(sorted(chosen)))
    decisions.record(tx, decision)
    if new_name is not None:
        decisions.record(tx, _renaming(into, entity.name, new_name))
    return decision


def rename(tx: Transaction, name: str, new_name: str) -> Decision:
    entity = find_one(tx, name)
    decision = _renaming(entity.kb_id, entity.name, new_name)
    decisions.record(tx, decision)
    entities.rename(tx, entity.kb_id)
    return decision


def _renaming(entity: str, name: str, new_name: str) -> Decision:
    if not new_name.strip():
        raise InputError("an entity's name cannot be empty")
    return Decision(
        decision_id("rename", entity), "rename", entity, f"rename {name} to {new_name}", name=new_name.strip()
    )


def undo(tx: Transaction, kb_id: str) -> Decision:
    decision = next((each for each in decisions.every(tx) if each.kb_id == kb_id), None)
    if decision is None:
        raise InputError(f"there is no decision {kb_id!r}; `kbbuilder entity decisions` lists them")
    decisions.revoke(tx, decision)
    entities.rename(tx, decision.entity)
    return decision
