"""Finds the entities that people mean by the names that they type.

A question takes the best-known entity that answers to a name. A change takes a name only if it leaves no doubt.
"""

import logging
import re
from collections.abc import Iterable, Sequence

from kbbuilder.config import Relation
from kbbuilder.english.spelling import core_of, words_of
from kbbuilder.errors import InputError
from kbbuilder.graph import Database, Transaction, entities, search
from kbbuilder.records import UNKNOWN, name_id
from kbbuilder.records.ids import NAME_ID_LENGTH
from kbbuilder.records.results import EntitySummary
from kbbuilder.runtime.progress import plural
from kbbuilder.text import name_keys

log = logging.getLogger(__name__)

MAX_CANDIDATES = 100
"""Of the entities that answer to a name, only so many of the most mentioned are weighed."""
_ID = re.compile(f"[0-9a-f]{{{NAME_ID_LENGTH},}}")


def lookup(tx: Transaction, names: Iterable[str]) -> dict[str, list[EntitySummary]]:
    """By index alone: the entities with each normalised name, displayed name or `kb_id`."""
    return entities.named(tx, {name: _prefixes(name) for name in names})


def _prefixes(name: str) -> list[str]:
    if _ID.fullmatch(name):
        return [name]
    return [name_id(key) for key in sorted(name_keys(name))]


def answering_to(tx: Transaction, name: str) -> list[EntitySummary]:
    """The entities with this id, name, alias or surname, the best-known first.

    That is one with a fact before one with none, and then the one that more documents mention.
    """
    return _ranked(tx, name, lookup(tx, [name])[name])


def _ranked(tx: Transaction, name: str, named: list[EntitySummary]) -> list[EntitySummary]:
    if named and _ID.fullmatch(name):
        return named
    found = list(dict.fromkeys(named + search.called(tx, name, MAX_CANDIDATES)))
    words = words_of(name)
    if words != core_of(name) or re.search("[(,]", name):  # A legal form or a qualifier tells namesakes apart.
        by_name = [each for each in found if words_of(each.name) == words]
        found = by_name or [each for each in found if words in map(words_of, each.aliases)] or found
    found.sort(key=lambda each: (-each.documents, each.name.lower() != name.lower(), each.kb_id))
    del found[MAX_CANDIDATES:]
    with_facts = entities.with_facts(tx, [each.kb_id for each in found]) if found[1:] else set()
    return sorted(found, key=lambda each: each.kb_id not in with_facts)


def _find(tx: Transaction, name: str) -> tuple[list[EntitySummary], list[EntitySummary]]:
    """Those that answer to the name, and those of them that have it as more than an alias or a surname."""
    named = lookup(tx, [name])[name]
    if found := _ranked(tx, name, named):
        own = {*named}
        return found, [each for each in found if each in own]
    near = [entity.name for entity in search.names(tx, name, 5)]
    hint = f"did you mean {' or '.join(map(repr, near))}?" if near else "try `kbbuilder entity search`"
    raise InputError(f"no entity is called {name!r}; {hint}")


def best_known(database: Database, name: str) -> EntitySummary:
    """The entity that a question means. Unless that is plain, the log says which it is."""
    (best, *others), named = database.read(_find, name)
    if others:
        log.warning("%r is taken as %s. Also so called: %s", name, _listed([best], 1), _listed(others, 3))
    elif not named:
        log.info("%r is taken as %s", name, _listed([best], 1))
    return best


def find_one(tx: Transaction, name: str, besides: str | None = None) -> EntitySummary:
    """The entity that a change means: the only one of that name, if a question would not take another for it.

    `besides` names an entity that is not meant, as the other one of a merge.
    """
    found, named = _find(tx, name)
    meant = [each for each in found if each.name == name] or named or found
    passed_over = answering_to(tx, besides)[:1] if besides and found[1:] else []
    if len(meant) > 1 or not {*passed_over}.issuperset(found[: found.index(meant[0])]):
        count = f"{len(found)}{' or more' * (len(found) == MAX_CANDIDATES)}"
        raise InputError(f"{count} entities are called {name!r}; name the one you mean by its id: {_listed(found, 10)}")
    return meant[0]


def _listed(found: Sequence[EntitySummary], most: int) -> str:
    shown = (f"{e.name} ({e.type}, {plural(e.documents, 'document')}, id {e.kb_id})" for e in found[:most])
    return "; ".join(shown) + "; and others, which `kbbuilder entity search` lists" * (len(found) > most)


def pair_for(relation: Relation, heads: list[EntitySummary], tails: list[EntitySummary]) -> tuple[str, str] | None:
    """The ids of the one pair among these namesakes that the relation's types allow, or None if it is not clear."""
    pairs = [(h, t) for h in heads for t in tails if h != t and relation.accepts(h.type, t.type)]
    typed = [(head, tail) for head, tail in pairs if UNKNOWN not in (head.type, tail.type)] or pairs
    return (typed[0][0].kb_id, typed[0][1].kb_id) if len(typed) == 1 else None
