"""Reads facts, with the evidence and the votes behind them."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from kbbuilder.graph.ballots import decode_ballot
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.results import CastVote, Explanation, Fact, Ground

NO_LIMIT = 2**31 - 1


class Filter(msgspec.Struct, frozen=True):
    min_confidence: float | None = None
    """None keeps the facts that are believed."""
    relation: str | None = None
    entities: list[str] | None = None
    others: list[str] | None = None
    """With `entities`: the other end is one of these."""
    conflicts: bool = False
    by_support: bool = False
    """Between facts of much the same confidence, put the one with more sentences first."""


def sizes(tx: Transaction) -> tuple[int, int, int]:
    """The numbers of documents, entities and arcs."""
    documents, entities, arcs = tx.run("schema/counts")[0]
    return documents, entities, arcs


def per_relation(tx: Transaction) -> dict[str, int]:
    return {row["relation"]: row["facts"] for row in tx.run("facts/count")}


def rank(tx: Transaction, wanted: Filter, limit: int | None = None) -> list[str]:
    """The ids of the facts that pass the filter, best first."""
    name = "facts/rank" if wanted.entities is None else "facts/rank_about"
    return [kb_id for (kb_id,) in tx.run(name, **msgspec.structs.asdict(wanted), limit=_limit(limit))]


def read(tx: Transaction, ids: list[str], max_evidence: int | None = None) -> list[Fact]:
    rows = tx.run("facts/read", ids=ids, stated=True, limit=_limit(max_evidence), id_length=ID_LENGTH)
    return [msgspec.convert(fact | {"evidence": evidence}, Fact) for fact, evidence in rows]


def explain(tx: Transaction, ids: list[str], max_grounds: int) -> list[Explanation]:
    facts = {fact.kb_id: fact for fact in read(tx, ids, max_grounds)}
    explanations = []
    for claim, rows in tx.run("facts/read", ids=list(facts), stated=False, limit=max_grounds, id_length=ID_LENGTH):
        fact = facts[claim["kb_id"]]
        votes = {arc: cast or () for arc, cast in tx.run("arcs/votes", ids=[row["arc"] for row in rows])}
        grounds = tuple(_ground(row, votes.get(row["arc"], ())) for row in rows)
        explanations.append(Explanation(fact, claim["believed"], grounds, _rivals(tx, fact, claim["symmetric"])))
    return explanations


def _ground(row: Mapping[str, Any], stored: Iterable[str]) -> Ground:
    inverse = row.get("head", ()) > row.get("tail", ())
    ballots = [decode_ballot(row["arc"], vote) for vote in stored]
    votes = (
        CastVote(ballot.extractor, ballot.version, ballot.vote.score, ballot.vote.reason)
        for ballot in ballots
        if ballot.vote.relation == row["relation"] and (row["symmetric"] or ballot.vote.inverse == inverse)
    )
    sentence = row.get("sentence")
    return Ground(row["origin"], row["confidence"], row["document"], sentence, tuple(votes), "verdict" in row)


def _rivals(tx: Transaction, fact: Fact, symmetric: bool) -> tuple[Fact, ...]:
    if not fact.conflict:
        return ()
    ids = rank(tx, Filter(relation=fact.relation, entities=[fact.head_id, *[fact.tail_id] * symmetric], conflicts=True))
    return tuple(
        rival
        for rival in read(tx, ids, 1)
        if rival.kb_id != fact.kb_id and (symmetric or rival.head_id == fact.head_id)
    )


def _limit(limit: int | None) -> int:
    return NO_LIMIT if limit is None else limit
