"""Reads facts, with the evidence and the votes behind them."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import msgspec

from kbbuilder.graph import rivals, succession
from kbbuilder.graph.ballots import decode_ballot
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Vote
from kbbuilder.records.ids import ID_LENGTH, claim_id
from kbbuilder.records.qualifiers import Amount
from kbbuilder.records.results import CastVote, Evidence, Explanation, Fact, Ground

NO_LIMIT = 2**31 - 1
EVIDENCE_POOL = 100
"""A fact's best few sentences are chosen from its very best and this many others, so that its support costs nothing."""
_RELATIONS_PAGE = 32

Chosen = Mapping[str, list[str]] | None
"""For each fact, the ids of the only evidence to read."""


class Filter(msgspec.Struct, frozen=True):
    min_confidence: float | None = None
    """None keeps the facts that are believed."""
    relation: str | None = None
    entities: list[str] | None = None
    conflicts: bool = False
    by_support: bool = False
    """Between facts of much the same confidence, put the one with more sentences first."""
    as_of: str | None = None
    statuses: list[str] | None = None
    stated: bool = False
    """Leave out the inferred."""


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
        **_conditions(tx, wanted),
        by_support=wanted.by_support,
        each=NO_LIMIT if wanted.by_support else _limit(limit),
        limit=_limit(limit),
    )
    return [kb_id for (kb_id,) in rows]


def rank_within(
    tx: Transaction, wanted: Filter, documents: list[str], limit: int | None, max_evidence: int | None
) -> dict[str, list[str]]:
    """As `rank`, for the facts that these documents give. Each comes with the ids of its best sentences in them."""
    limits = {"limit": _limit(limit), "each": _limit(max_evidence)}
    rows = tx.run("facts/rank_within", **_conditions(tx, wanted), **limits, documents=documents, id_length=ID_LENGTH)
    return {row["kb_id"]: row["evidence"] for row in rows}


def _conditions(tx: Transaction, wanted: Filter) -> dict[str, Any]:
    return {
        "entities": wanted.entities,
        "relations": _relations(tx, wanted.relation),
        "believed": [True] if wanted.min_confidence is None else [True, False],
        "least": wanted.min_confidence or 0,
        **{name: getattr(wanted, name) for name in ("conflicts", "as_of", "statuses", "stated")},
    }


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


def read(
    tx: Transaction, ids: list[str], max_evidence: int | None = None, as_of: str | None = None, among: Chosen = None
) -> list[Fact]:
    rows = _with_evidence(tx, ids, _limit(max_evidence), stated=True, among=among)
    return [_fact(claim, evidence, as_of) for claim, evidence in rows]


def _fact(claim: dict[str, Any], rows: Iterable[dict[str, Any]], as_of: str | None) -> Fact:
    windows = [window.split("/") for window in claim.get("windows", ())]
    starts = [start for first, last, start in windows if not as_of or (first <= f"{as_of}~" and last >= as_of)]
    evidence = [
        row | {"amount": _amount(row), "metadata": msgspec.json.decode(row["metadata"] or "{}")} for row in rows
    ]
    own = {"evidence": evidence, "path": _path(claim), "periods": succession.standing_of(claim).periods}
    return msgspec.convert(claim | own | {"amount": _amount(claim), "undated": not any(starts)}, Fact)


def standing_on(tx: Transaction, kb_id: str) -> tuple[bool, str | None]:
    """Whether a fact is symmetric, and the key of the sentence that states it best."""
    [(claim, rows)] = _with_evidence(tx, [kb_id], 1, stated=True)
    return claim["symmetric"], rows[0]["claim"][ID_LENGTH:] if rows else None


def _amount(row: Mapping[str, Any]) -> Amount | None:
    return Amount(row["amount"], row.get("currency")) if "amount" in row else None


def _with_evidence(tx: Transaction, ids: list[str], limit: int, *, stated: bool, among: Chosen = None) -> Iterable[Any]:
    pool = 0 if limit <= 1 or among else max(limit, EVIDENCE_POOL)
    return tx.run("facts/read", ids=ids, stated=stated, limit=limit, pool=pool, among=among, id_length=ID_LENGTH)


def _path(row: Mapping[str, Any]) -> tuple[Evidence, ...]:
    return msgspec.json.decode(row.get("steps", "[]"), type=tuple[Evidence, ...])


def explain(tx: Transaction, ids: list[str], max_grounds: int) -> list[Explanation]:
    facts = {fact.kb_id: fact for fact in read(tx, ids, max_grounds)}
    explanations = []
    for claim, rows in _with_evidence(tx, list(facts), max_grounds, stated=False):
        fact = facts[claim["kb_id"]]
        votes = {arc: cast or () for arc, cast in tx.run("arcs/votes", ids=[row["arc"] for row in rows])}
        grounds = tuple(_ground(row, votes.get(row["arc"], ())) for row in rows)
        others = rivals.in_conflict_with(tx, fact.kb_id) if fact.conflict else []
        endings = [period.ending_fact for period in fact.periods if period.ending_fact]
        related = (tuple(read(tx, ids, 1) if ids else ()) for ids in (others, endings))
        explanations.append(Explanation(fact, claim["believed"], grounds, *related))
    return explanations


def _ground(row: Mapping[str, Any], stored: Iterable[str]) -> Ground:
    ballots = [decode_ballot(row["arc"], vote) for vote in stored]
    votes = (
        CastVote(ballot.extractor, ballot.version, ballot.vote.score, ballot.vote.reason)
        for ballot in ballots
        if _is_for(ballot.vote, row)
    )
    place = row["document"], row.get("sentence")
    said: dict[str, Any] = {name: row.get(name) for name in ("valid_from", "valid_to", "share")}
    return Ground(
        row["origin"],
        row["confidence"],
        *place,
        tuple(votes),
        "verdict" in row,
        _path(row),
        amount=_amount(row),
        **said,
    )


def _is_for(vote: Vote, row: Mapping[str, Any]) -> bool:
    if vote.relation != row["relation"]:
        return False
    if vote.via:
        ends = {row["head_entity"], row["tail_entity"]} if row["symmetric"] else {row["head_entity"]}
        return row["origin"] == "inferred" and vote.via.arc == row.get("via", "") and vote.via.head in ends
    return "via" not in row and bool(row["symmetric"] or vote.inverse == (row["head"] > row["tail"]))


def _limit(limit: int | None) -> int:
    return NO_LIMIT if limit is None else limit
