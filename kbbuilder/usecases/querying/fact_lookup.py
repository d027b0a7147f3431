"""Lists facts, and explains them."""

from collections.abc import Iterator

from kbbuilder.config import Config, relationship_type
from kbbuilder.errors import InputError, UsageError
from kbbuilder.graph import Database, facts
from kbbuilder.graph.facts import Filter
from kbbuilder.records.results import Explanation, Fact
from kbbuilder.usecases.querying.entity_lookup import find

_PAGE = 500
MAX_GROUNDS = 20


def list_facts(database: Database, wanted: Filter, limit: int | None, max_evidence: int | None) -> Iterator[Fact]:
    ids = database.read(facts.rank, wanted, limit)
    for start in range(0, len(ids), _PAGE):
        yield from database.read(facts.read, ids[start : start + _PAGE], max_evidence)


def best_facts(database: Database, relations: list[str], count: int) -> list[Fact]:
    """The best of each relation in turn, so that the commonest one does not fill the list."""
    ranked = [database.read(facts.rank, Filter(relation=relation, by_support=True), count) for relation in relations]
    ids = [own[place] for place in range(count) for own in ranked if place < len(own)]
    return database.read(facts.read, ids[:count], 1)


def explain(
    database: Database, config: Config, head: str, relation: str | None, tail: str | None, limit: int | None
) -> list[Explanation]:
    """Explain the fact with the id `head`, or those about an entity, believed or not."""
    if relation is None and tail is None and (found := database.read(facts.explain, [head], MAX_GROUNDS)):
        return found
    others, name, ones = entity_ids(database, tail), declared(config, relation), entity_ids(database, head)
    if ones and others:
        ids = database.read(facts.rank_between, ones, name, others, limit)
    else:
        ids = database.read(facts.rank, Filter(0, name, ones), limit)
    if not ids:
        between = f"joins {head!r} and {tail!r}" if tail else f"is about {head!r}"
        raise InputError(f"no {relation + ' ' if relation else ''}fact {between}, not even a doubtful one")
    return database.read(facts.explain, ids, MAX_GROUNDS)


def entity_ids(database: Database, name: str | None) -> list[str] | None:
    return None if name is None else [entity.kb_id for entity in database.read(find, name)]


def declared(config: Config, relation: str | None) -> str | None:
    if relation is None:
        return None
    for name in config.relations:
        if relationship_type(name) == relationship_type(relation):
            return name
    raise UsageError(f"there is no relation {relation!r}; the relations are {', '.join(sorted(config.relations))}")
