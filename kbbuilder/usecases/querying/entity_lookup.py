"""Finds the entities that people mean by the names that they type."""

import re
from collections.abc import Iterable

from kbbuilder.config import Relation
from kbbuilder.errors import InputError
from kbbuilder.graph import Transaction, entities, search
from kbbuilder.records import UNKNOWN, name_id
from kbbuilder.records.ids import NAME_ID_LENGTH
from kbbuilder.records.results import EntitySummary
from kbbuilder.text import name_keys

_MOST = 1000


def lookup(tx: Transaction, names: Iterable[str]) -> dict[str, list[EntitySummary]]:
    """By index alone: the entities with each normalised name, displayed name or `kb_id`."""
    return entities.named(tx, {name: _prefixes(name) for name in names})


def _prefixes(name: str) -> list[str]:
    if re.fullmatch(f"[0-9a-f]{{{NAME_ID_LENGTH},}}", name):
        return [name]
    return [name_id(key) for key in sorted(name_keys(name))]


def find(tx: Transaction, name: str) -> list[EntitySummary]:
    """The entities that go by a name or, if none does, that have it as an alias."""
    found = lookup(tx, [name])[name] or search.called(tx, name, _MOST)
    if not found:
        near = [entity.name for entity in search.names(tx, name, 5)]
        hint = f"did you mean {' or '.join(map(repr, near))}?" if near else "try `kbbuilder entity search`"
        raise InputError(f"no entity is called {name!r}; {hint}")
    return found


def find_one(tx: Transaction, name: str) -> EntitySummary:
    found = find(tx, name)
    exact = [entity for entity in found if entity.name == name] or found
    if len(exact) > 1:
        choices = ", ".join(f"{entity.kb_id} ({entity.name}, {entity.type})" for entity in exact[:10])
        raise InputError(f"{len(exact)} entities are called {name!r}; name the one you mean by its id: {choices}")
    return exact[0]


def pair_for(relation: Relation, heads: list[EntitySummary], tails: list[EntitySummary]) -> tuple[str, str] | None:
    """The ids of the one pair among these namesakes that the relation's types allow, or None if it is not clear."""
    pairs = [(h, t) for h in heads for t in tails if h != t and relation.accepts(h.type, t.type)]
    typed = [(head, tail) for head, tail in pairs if UNKNOWN not in (head.type, tail.type)] or pairs
    return (typed[0][0].kb_id, typed[0][1].kb_id) if len(typed) == 1 else None
