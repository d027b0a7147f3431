"""People's decisions about entities."""

from collections.abc import Mapping, Sequence

from kbbuilder.config import Config
from kbbuilder.english.name_lexicon import GROUPS, GUESSES, realm
from kbbuilder.errors import InputError
from kbbuilder.graph import Transaction, decisions, documents, entities
from kbbuilder.records import CONCEPT, UNKNOWN, VALUES, digest
from kbbuilder.records.ids import NAME_ID_LENGTH
from kbbuilder.records.results import EntitySummary
from kbbuilder.records.stored import Decision, decision_id
from kbbuilder.sources import source_of
from kbbuilder.sources.entity_types import built_in_type
from kbbuilder.usecases.building.remove import Directory
from kbbuilder.usecases.querying.entity_lookup import answering_to, find_one

MAX_FAULTS_SHOWN = 20


def search(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    return list(dict.fromkeys(answering_to(tx, text) + entities.search(tx, text, limit, whole=False)))[:limit]


def merge(tx: Transaction, name: str, into: str) -> Decision:
    decision = _merging(tx, name, into)
    if decision.entity == decision.into:
        raise InputError(f"{name!r} and {into!r} are one entity already")
    decisions.record(tx, decision)
    return decision


def merge_all(tx: Transaction, pairs: Mapping[str, tuple[str, str]]) -> list[Decision]:
    """All or nothing. A pair's key says where it was given. Two that are one entity already are passed over."""
    made: dict[str, Decision] = {}
    faults = []
    for place, (name, into) in pairs.items():
        try:
            decision = _merging(tx, name, into)
        except InputError as error:
            faults.append(f"{place}: {error}")
            continue
        ends = decisions.Resolver(tx, [decision.entity, decision.into or ""])
        if ends.follow(decision.entity, "")[0] == ends.follow(decision.into or "", "")[0]:
            continue
        if earlier := made.get(decision.entity):
            faults.append(f"{place}: an entity can be merged into only one, and an earlier row would {earlier.summary}")
        else:
            made[decision.entity] = decision
            decisions.record(tx, decision)
    if faults:
        more = [f"and {len(faults) - MAX_FAULTS_SHOWN:,} more"] * (len(faults) > MAX_FAULTS_SHOWN)
        raise InputError("\n  ".join(["nothing was merged:", *faults[:MAX_FAULTS_SHOWN], *more]))
    return list(made.values())


def _merging(tx: Transaction, name: str, into: str) -> Decision:
    entity, target = find_one(tx, name, besides=into), find_one(tx, into, besides=name)
    summary = f"merge {entity.name} ({entity.type}) into {target.name} ({target.type})"
    types = {entity.type, target.type}
    was_misread = len({*map(realm, types)}) > 1 and types.isdisjoint({UNKNOWN, *GROUPS, *VALUES})
    kind = target.type if was_misread else None
    return Decision(decision_id("merge", entity.kb_id), "merge", entity.kb_id, summary, target.kb_id, type=kind)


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
    if decision_id("retype", entity.kb_id) in taken:
        decisions.record(tx, _retyping(into, entity.name, entity.type))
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


def retype(tx: Transaction, config: Config, name: str, written: str) -> Decision:
    entity = find_one(tx, name)
    if entity.type in VALUES:
        raise InputError(f"{entity.name} is a {entity.type}, not a name, so its type cannot be changed")
    declared = {kind for relation in config.relations.values() for kind in (*relation.head, *relation.tail)}
    declared |= {*config.entities}
    known = {kind.upper(): kind for kind in sorted({*GUESSES, CONCEPT, *declared, *entities.types(tx)} - {*VALUES})}
    kind = known.get(written.strip().upper()) or known.get(built_in_type(written, ()))
    if kind is None:
        raise InputError(f"a name cannot have the type {written!r}; the types are {', '.join(known.values())}")
    decision = _retyping(entity.kb_id, entity.name, kind)
    decisions.record(tx, decision)
    return decision


def _retyping(entity: str, name: str, kind: str) -> Decision:
    return Decision(decision_id("retype", entity), "retype", entity, f"retype {name} as {kind}", type=kind)


def undo(tx: Transaction, kb_id: str) -> Decision:
    decision = next((each for each in decisions.every(tx) if each.kb_id == kb_id), None)
    if decision is None:
        raise InputError(f"there is no decision {kb_id!r}; `kbbuilder entity decisions` lists them")
    decisions.revoke(tx, decision)
    entities.rename(tx, decision.entity)
    return decision
