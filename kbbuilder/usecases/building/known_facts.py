"""Keeps the arcs of known facts in step with the entities, which come and go with the documents."""

import uuid
from collections.abc import Iterator, Sequence

from kbbuilder.config import Config
from kbbuilder.graph import Database, Transaction, known_facts
from kbbuilder.graph.known_facts import KnownRow
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.querying.entity_lookup import lookup, pair_for
from kbbuilder.usecases.querying.pending import known_facts_are_stale, known_facts_stamp

PAGE = 2000


def link_known_facts(database: Database, models: Models) -> None:
    if not known_facts_are_stale(database, models):
        return
    # A writer that changes the entities meanwhile replaces this token, and the facts are then still stale.
    token = uuid.uuid4().hex
    database.write(known_facts.restamp, token)
    for rows in pages(database):
        database.write(_link, [row.kb_id for row in rows], models.config)
    database.write(known_facts.restamp, known_facts_stamp(models), expected=token)


def pages(database: Database) -> Iterator[list[KnownRow]]:
    after = ""
    while rows := database.read(known_facts.page, after, PAGE):
        yield rows
        after = rows[-1].kb_id


def match(tx: Transaction, rows: Sequence[KnownRow], config: Config) -> dict[KnownRow, tuple[str, str] | None]:
    """The pair of entity ids that each row names, where it names just one."""
    found = lookup(tx, {name for row in rows for name in (row.head, row.tail)})
    relations = config.relations
    return {
        row: pair_for(relations[row.relation], found[row.head], found[row.tail]) if row.relation in relations else None
        for row in rows
    }


def _link(tx: Transaction, ids: list[str], config: Config) -> None:
    known_facts.link(tx, match(tx, known_facts.rows(tx, ids), config), config)
