"""Reads facts, with the evidence and the votes behind them."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import msgspec

from kbbuilder.graph.ballots import decode_ballot
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Vote
from kbbuilder.records.ids import ID_LENGTH, claim_id
from kbbuilder.records.results import CastVote, Evidence, Explanation, Fact, Ground

NO_LIMIT = 2**31 - 1
EVIDENCE_POOL = 100
"""A fact's best few sentences are chosen from its very best and this many others, so that its support costs nothing."""
_RELATIONS_PAGE = 32


class Filter(msgspec.Struct, frozen=True):
    min_confidence: float | None = None
    """None keeps the facts that are believed."""
    relation: str | None = None
    entities: list[str] | None = None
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
    rows = tx.run(
        name,
        entities=wanted.entities,
        relations=_relations(tx, wanted.relation),
        believed=[True] if wanted.min_confidence is None else [True, False],
        least=wanted.min_confidence or 0,
        conflicts=wanted.conflicts,
        by_support=wanted.by_support,
        each=NO_LIMIT if wanted.by_support else _limit(limit),
        limit=_limit(limit),
    )
    return [kb_id for (kb_id,) in rows]


def rank_between(
    tx: Transaction, ones: list[str], relation: str | None, others: list[str], limit: int | None
) -> list[str]:
    """The ids of the facts, believed or not, that join one of these entities and one of those, best first."""
    triples = product(ones, _relations(tx, relation), others)
    ids = {claim_id(*ordered) for triple in triples for ordered in (triple, triple[::-1])}
    return [kb_id for (kb_id,) in tx.run("facts/rank_among", ids=list(ids), limit=_limit(limit))]


def _relations(tx: Transaction, only: str | None) -> list[str]:
    """Those that have claims, which while work is pending need not be those of the config."""
    if only is not None:
        return [only]
    found = [""]
    while True:
        [(page,)] = tx.run("facts/relations", after=found[-1], limit=_RELATIONS_PAGE)
        found += page
        if len(page) < _RELATIONS_PAGE:
            return found[1:]


def read(tx: Transaction, ids: list[str], max_evidence: int | None = None) -> list[Fact]:
    rows = _with_evidence(tx, ids, _limit(max_evidence), stated=True)
    return [msgspec.convert(fact | {"evidence": evidence, "path": _path(fact)}, Fact) for fact, evidence in rows]


def _with_evidence(tx: Transaction, ids: list[str], limit: int, *, stated: bool) -> Iterable[Any]:
    pool = 0 if limit <= 1 else max(limit, EVIDENCE_POOL)
    return tx.run("facts/read", ids=ids, stated=stated, limit=limit, pool=pool, id_length=ID_LENGTH)


def _path(row: Mapping[str, Any]) -> tuple[Evidence, ...]:
    return msgspec.json.decode(row.get("steps", "[]"), type=tuple[Evidence, ...])


def explain(tx: Transaction, ids: list[str], max_grounds: int) -> list[Explanation]:
    facts = {fact.kb_id: fact for fact in read(tx, ids, max_grounds)}
    explanations = []
    for claim, rows in _with_evidence(tx, list(facts), max_grounds, stated=False):
        fact = facts[claim["kb_id"]]
        votes = {arc: cast or () for arc, cast in tx.run("arcs/votes", ids=[row["arc"] for row in rows])}
        grounds = tuple(_ground(row, votes.get(row["arc"], ())) for row in rows)
        explanations.append(Explanation(fact, claim["believed"], grounds, _rivals(tx, fact, claim["symmetric"])))
    return explanations


def _ground(row: Mapping[str, Any], stored: Iterable[str]) -> Ground:
    ballots = [decode_ballot(row["arc"], vote) for vote in stored]
    votes = (
        CastVote(ballot.extractor, ballot.version, ballot.vote.score, ballot.vote.reason)
        for ballot in ballots
        if _is_for(ballot.vote, row)
    )
    place = row["document"], row.get("sentence")
    return Ground(row["origin"], row["confidence"], *place, tuple(votes), "verdict" in row, _path(row))


def _is_for(vote: Vote, row: Mapping[str, Any]) -> bool:
    if vote.relation != row["relation"] or (vote.via and vote.via.arc) != row.get("via"):
        return False
    is_same_way = vote.via.head == row["head_entity"] if vote.via else vote.inverse == (row["head"] > row["tail"])
    return bool(row["symmetric"] or is_same_way)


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
