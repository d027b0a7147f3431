"""What `ask` reads. Each function is one query, whose cost does not grow with an entity's arcs, facts or documents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import msgspec

from kbbuilder.graph.search import indexed_words, quoted
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Document
from kbbuilder.records.ids import ID_LENGTH, claim_id
from kbbuilder.records.parses import VALUES

MANY, FEW = 40, 3
"""Of an entity's facts of one relation, only so many of the best are read."""
MAX_DOCUMENTS = 25
"""The documents of an entity with more are reached through the full-text index."""

Way = tuple[str, bool]
"""A relation, and whether it is followed from head to tail."""


class Named(NamedTuple):
    kb_id: str
    name: str
    type: str
    documents: int


class Link(NamedTuple):
    """A fact, as one of its entities sees it."""

    start: Named
    end: Named
    relation: str
    forwards: bool
    kb_id: str
    confidence: float
    support: int
    former: bool
    inferred: bool
    is_dated: bool
    title: str | None
    sentence: str | None


class Hit(NamedTuple):
    document: Document
    score: float
    """Lucene's, or 0 if it was found otherwise."""
    entities: Sequence[str]
    """The ids of those that it was reached from."""


def entities(tx: Transaction, prefixes: Iterable[str], names: Iterable[str]) -> tuple[Mapping[str, list[Named]], ...]:
    """The best-known entities under each prefix of an id, and with each name as a whole name, alias or surname.

    The second mapping has those whose name only starts with it.
    """
    asked = [[name, quoted(name)] for name in names if indexed_words(name)]
    found: tuple[dict[str, list[Named]], ...] = defaultdict(list), defaultdict(list)
    for key, is_partial, entity in tx.run("ask/entities", prefixes=list(prefixes), names=asked):
        found[is_partial][key].append(Named(*entity))
    return found


def follow(
    tx: Transaction, starts: Sequence[Named], ways: Sequence[Way], as_of: str | None, each: int = MANY
) -> list[Link]:
    by_id = {entity.kb_id: entity for entity in starts}
    forwards, backwards = ([name for name, way in ways if way == wanted] for wanted in (True, False))
    rows = tx.run(
        "ask/follow", starts=list(by_id), forwards=forwards, backwards=backwards, each=each, **_passing(as_of)
    )
    return [Link(by_id[start], Named(*end), *rest) for start, end, *rest in rows]


def between(
    tx: Transaction, pairs: Iterable[tuple[Named, Named]], ways: Sequence[Way], as_of: str | None
) -> list[Link]:
    wanted = {}
    for (start, end), (relation, forwards) in product(pairs, ways):
        head, tail = (start, end) if forwards else (end, start)
        wanted[claim_id(head.kb_id, relation, tail.kb_id)] = start, end, relation, forwards
    rows = tx.run("ask/between", ids=list(wanted), **_passing(as_of))
    return [Link(*wanted[row[0]], *row) for row in rows]


def _passing(as_of: str | None) -> dict[str, Any]:
    return {"as_of": as_of, "conflicts": False, "stated": False, "statuses": None}


def documents_for(
    tx: Transaction,
    words: Sequence[str],
    phrases: Sequence[str],
    limit: int,
    named: Sequence[Named],
    facts: Sequence[str],
) -> list[Hit]:
    """The best with these words and phrases, those about these entities, and those that best state these facts."""
    clauses = [quoted(form) for word in indexed_words(" ".join(words)) for form in (word, word + "'s")]
    clauses += [quoted(phrase) for phrase in phrases if indexed_words(phrase)]
    return _documents(tx, clauses, limit, named, facts, any_length=True)


def documents_about(tx: Transaction, named: Sequence[Named]) -> list[Hit]:
    """A name that only one document has may be in others with a middle name, and so as another entity."""
    unlinked = (each for each in named if not 1 < each.documents <= MAX_DOCUMENTS and indexed_words(each.name))
    clauses = [f"{quoted(each.name.partition(' (')[0])}~2" for each in unlinked]
    return _documents(tx, clauses, 2 * len(clauses), named, (), any_length=False)


def _documents(
    tx: Transaction, clauses: Sequence[str], limit: int, named: Sequence[Named], facts: Sequence[str], any_length: bool
) -> list[Hit]:
    rows = tx.run(
        "ask/documents",
        queries=[f"text:({' '.join(clauses)})"] if clauses else [],
        limit=limit,
        entities=[each.kb_id for each in named if each.documents <= MAX_DOCUMENTS],
        names=None if any_length else [each.name for each in named],
        most=MAX_DOCUMENTS,
        facts=list(facts),
        id_length=ID_LENGTH,
    )
    return [Hit(msgspec.convert(document, Document), score, own) for document, score, own in rows]


def mentioned(tx: Transaction, passages: Sequence[tuple[str, str]]) -> list[list[tuple[Named, str]]]:
    """For each document's id and some of its text: the entities named there, each with the name that it has there."""
    rows = tx.run("ask/mentioned", passages=[list(each) for each in passages], values=list(VALUES))
    return [sorted((Named(*entity), form) for *entity, form in own) for (own,) in rows]
