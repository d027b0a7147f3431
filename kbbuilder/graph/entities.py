"""Entity nodes. Each keeps a tally of the forms that its documents give it, from which its name and type follow.

A tally can be added to and taken from in any order, and updating it costs the same however many documents there are.
A form is "kind<TAB>text".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from kbbuilder.graph.decisions import Resolver
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Entity, digest
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.results import EntitySummary

_DOCUMENT = "document\t"
_MERGED = "merged "


class Tie(NamedTuple):
    """A claim, as one of its entities sees it."""

    relation: str
    other: str
    outgoing: bool
    believed: bool


def forms_of(entities: Iterable[tuple[Entity, bool]]) -> list[str]:
    """What one document adds to a tally. An entity that was merged into this one, marked True, never names it."""
    forms = {_DOCUMENT}
    for entity, merged in entities:
        own = {"name": entity.name, "type": entity.type, "value": entity.value, "external_id": entity.external_id}
        forms.update(f"{_MERGED * merged}{kind}\t{text}" for kind, text in own.items() if text is not None)
        forms.update(f"alias\t{alias}" for alias in entity.aliases)
    return sorted(forms)


def retally(tx: Transaction, changes: Mapping[str, Counter[str]]) -> list[str]:
    """Add to, or with negative counts take from, these entities' tallies. Returns those that no document mentions."""
    tallies = {kb_id: Counter(change) for kb_id, change in changes.items()}
    for kb_id, forms, counts in tx.run("entities/tallies", ids=list(changes)):
        tallies[kb_id].update(dict(zip(forms, counts, strict=True)))
    renames = Resolver(tx, changes)
    mentioned = {kb_id: +tally for kb_id, tally in tallies.items() if tally[_DOCUMENT] > 0}
    rows = [_properties(kb_id, tally, renames.name_of(kb_id)) for kb_id, tally in mentioned.items()]
    tx.run("entities/write", entities=rows)
    return [kb_id for kb_id in tallies if kb_id not in mentioned]


def rename(tx: Transaction, entity: str) -> None:
    """Work an entity's name out again, after a decision about it was made or undone."""
    retally(tx, {entity: Counter()})


def _properties(kb_id: str, tally: Counter[str], given_name: str | None) -> dict[str, Any]:
    texts: dict[str, list[str]] = defaultdict(list)
    for form in sorted(tally, key=lambda form: (-tally[form], form.partition("\t")[2].isupper(), -len(form), form)):
        kind, text = form.split("\t", 1)
        texts[kind].append(text)

    def commonest(kind: str) -> Any:
        return next(iter(texts[kind] + texts[_MERGED + kind]), None)

    name = given_name or commonest("name")
    forms = sorted(tally)
    return {
        "kb_id": kb_id,
        "name": name,
        "name_key": _name_key(name),
        "aliases": sorted({*texts["name"], *texts[_MERGED + "name"], *texts["alias"]} - {name}),
        **{kind: commonest(kind) for kind in ("type", "value", "external_id")},
        "documents": tally[_DOCUMENT],
        "forms": forms,
        "form_counts": [tally[form] for form in forms],
        "unmentioned": None,
    }


def _name_key(name: str) -> str:
    return digest(name.casefold(), length=16)


def any_unmentioned(tx: Transaction) -> bool:
    return bool(tx.run("entities/unmentioned"))


def release_unmentioned(tx: Transaction) -> None:
    """Hand over to the user the entities that only the user's own relationships still hold."""
    tx.run("entities/release")


def with_prefixes(tx: Transaction, prefixes: Iterable[str]) -> dict[str, list[EntitySummary]]:
    found: dict[str, list[EntitySummary]] = defaultdict(list)
    for prefix, entity in tx.run("entities/with_prefix", prefixes=list(prefixes)):
        found[prefix].append(_summary(entity))
    return found


def named(tx: Transaction, names: Mapping[str, Sequence[str]]) -> dict[str, list[EntitySummary]]:
    """The entities that go by each name, most mentioned first. A name comes with the id prefixes that it stands for.

    An entity that was merged is found through the entity that it was merged into.
    """
    prefixes = {prefix for own in names.values() for prefix in own}
    found = with_prefixes(tx, prefixes)
    merged = [(prefix, entity) for prefix, entity in tx.run("decisions/merged", prefixes=list(prefixes))]
    resolver = Resolver(tx, (entity for _, entity in merged))
    targets = [(prefix, resolver.follow(entity, "")[0]) for prefix, entity in merged]
    survivors = with_prefixes(tx, {target for _, target in targets})
    for prefix, target in targets:
        found[prefix].extend(survivors[target])
    for name_key, entity in tx.run("entities/named", name_keys=list({_name_key(name) for name in names})):
        found[name_key].append(_summary(entity))
    return {
        name: sorted(
            {entity for key in (*own, _name_key(name)) for entity in found[key]},
            key=lambda entity: (-entity.documents, entity.kb_id),
        )
        for name, own in names.items()
    }


def search(tx: Transaction, text: str, limit: int, *, whole: bool) -> list[EntitySummary]:
    """Scan every name and alias for the text, in any case: as the whole of one, or as a part."""
    return [_summary(entity) for (entity,) in tx.run("entities/search", text=text, limit=limit, whole=whole)]


def every(tx: Transaction) -> list[EntitySummary]:
    return [_summary(entity) for (entity,) in tx.run("entities/all")]


def types(tx: Transaction) -> set[str]:
    return {kind for (kind,) in tx.run("entities/types")}


def with_facts(tx: Transaction, ids: list[str]) -> set[str]:
    return {kb_id for (kb_id,) in tx.run("entities/with_facts", ids=ids)}


def ties(tx: Transaction, ids: list[str]) -> dict[str, set[Tie]]:
    found: dict[str, set[Tie]] = {kb_id: set() for kb_id in ids}
    for kb_id, *tie in tx.run("entities/ties", ids=ids):
        found[kb_id].add(Tie(*tie))
    return found


def clashing_births(tx: Transaction) -> dict[str, dict[str, list[str]]]:
    """For each entity with rival birth dates, the documents that give each date."""
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for entity, value, documents in tx.run("entities/birth_dates", id_length=ID_LENGTH):
        found[entity][value] = documents
    return found


def _summary(properties: object) -> EntitySummary:
    return msgspec.convert(properties, EntitySummary)
