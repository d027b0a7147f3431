"""Lists facts, and explains them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import get_args

from kbbuilder.config import Config, relationship_type
from kbbuilder.errors import InputError, UsageError
from kbbuilder.graph import Database, documents, facts, holders
from kbbuilder.graph.facts import Filter
from kbbuilder.records.documents import Metadata
from kbbuilder.records.qualifiers import is_date
from kbbuilder.records.results import Explanation, Fact, FactStatus
from kbbuilder.sources import source_of
from kbbuilder.usecases.querying.entity_lookup import best_known

log = logging.getLogger(__name__)

_PAGE = 500
MAX_GROUNDS = 20


def list_facts(
    database: Database, wanted: Filter, limit: int | None, max_evidence: int | None, within: list[str] | None = None
) -> Iterator[Fact]:
    """With `within`, only what the documents with these ids give."""
    chosen = None if within is None else database.read(facts.rank_within, wanted, within, limit, max_evidence)
    ids = database.read(facts.rank, wanted, limit) if chosen is None else list(chosen)
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        among = chosen and {kb_id: chosen[kb_id] for kb_id in page}
        yield from database.read(facts.read, page, max_evidence, wanted.as_of, among)


def in_order_of_date(found: Iterable[Fact]) -> list[Fact]:
    """Those without a date come last, in the order in which they were first reported."""
    return sorted(found, key=lambda fact: (fact.date or "~", fact.first_reported or "~"))


def documents_within(database: Database, names: Sequence[str] | None, where: Metadata | None) -> list[str] | None:
    """The documents that have one of these ids, URLs, files, folders or feeds, and this metadata. None for all."""
    found = None
    if where:
        found = set(database.read(documents.described, where))
        if not found:
            log.warning("No document has that metadata.")
    if names:
        named = {kb_id for name in names for kb_id in _documents_called(database, name)}
        found = named if found is None else named & found
    return None if found is None else sorted(found)


def _documents_called(database: Database, name: str) -> list[str]:
    place = source_of(name)
    found = database.read(documents.named, [name, place]) or database.read(documents.of_sources, [name, place])
    if not found:
        near = database.read(holders.near, place)
        found = [each for each in near if Path(each.source).is_relative_to(place)]
    if not found:
        raise InputError(f"no document has the id, URL, file, folder or feed {name!r}")
    return [each.kb_id for each in found]


def checked_date(written: str | date | None) -> str | None:
    text = written.isoformat()[:10] if isinstance(written, date) else written
    if text is not None and not is_date(str(text)):
        raise UsageError(f"{written!r} is not a date; write it as 2019, 2019-05 or 2019-05-31")
    return text and str(text)


def checked_statuses(names: Sequence[str]) -> list[str]:
    if unknown := [name for name in names if name not in get_args(FactStatus)]:
        raise UsageError(f"there is no status {unknown[0]!r}; the statuses are {', '.join(get_args(FactStatus))}")
    return list(names)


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
    name, ones, others = declared(config, relation), entity_ids(database, head), entity_ids(database, tail)
    if ones and others:
        ids = database.read(facts.rank_between, ones, name, others, limit)
    else:
        ids = database.read(facts.rank, Filter(0, name, ones), limit)
    if not ids:
        between = f"joins {head!r} and {tail!r}" if tail else f"is about {head!r}"
        raise InputError(f"no {relation + ' ' if relation else ''}fact {between}, not even a doubtful one")
    return database.read(facts.explain, ids, MAX_GROUNDS)


def entity_ids(database: Database, name: str | None) -> list[str] | None:
    return None if name is None else [best_known(database, name).kb_id]


def declared(config: Config, relation: str | None) -> str | None:
    if relation is None:
        return None
    for name in config.relations:
        if relationship_type(name) == relationship_type(relation):
            return name
    raise UsageError(f"there is no relation {relation!r}; the relations are {', '.join(sorted(config.relations))}")
