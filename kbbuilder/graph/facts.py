"""Reads facts, with the evidence and the votes behind them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import msgspec

from kbbuilder.graph import rivals, succession
from kbbuilder.graph.arcs import start_of_sentence
from kbbuilder.graph.ballots import decode_ballot
from kbbuilder.graph.claims import arc_of, arcs_under
from kbbuilder.graph.history import Row
from kbbuilder.graph.transaction import NO_LIMIT, Transaction
from kbbuilder.records import Vote
from kbbuilder.records.ids import ARC_ID_LENGTH, ID_LENGTH, claim_id
from kbbuilder.records.qualifiers import Amount
from kbbuilder.records.results import CastVote, Evidence, Explanation, Fact, Ground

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
    rows = _with_evidence(tx, ids, max(1, _limit(max_evidence)), stated=True, among=among)
    return [_fact(claim, evidence, as_of, max_evidence) for claim, evidence in rows]


def _fact(claim: Row, rows: Sequence[Row], as_of: str | None, max_evidence: int | None) -> Fact:
    windows = [window.split("/") for window in claim.get("windows", ())]
    starts = [start for first, last, start in windows if not as_of or (first <= f"{as_of}~" and last >= as_of)]
    evidence = [] if claim["inferred"] else list(map(_statement, rows[:max_evidence]))
    own = {
        "evidence": evidence,
        "path": _path(rows[0]) if rows else (),
        "periods": succession.standing_of(claim).periods,
    }
    return msgspec.convert(claim | own | {"amount": _amount(claim), "undated": not any(starts)}, Fact)


def _statement(row: Row) -> Row:
    [step] = row["steps"]
    source = {key: step[key] for key in ("document", "sentence", "title", "url")}
    return {**row, **source, "amount": _amount(row), "metadata": msgspec.json.decode(step["metadata"] or "{}")}


def standing_on(tx: Transaction, kb_id: str) -> tuple[bool, str | None]:
    """Whether a fact is symmetric, and the key of the sentence that states it best."""
    [(claim, rows)] = _with_evidence(tx, [kb_id], 1, stated=True)
    return claim["symmetric"], rows[0]["claim"][ID_LENGTH:] if rows and not claim["inferred"] else None


def _amount(row: Mapping[str, Any]) -> Amount | None:
    return Amount(row["amount"], row.get("currency")) if "amount" in row else None


def _with_evidence(tx: Transaction, ids: list[str], limit: int, *, stated: bool, among: Chosen = None) -> Iterator[Any]:
    """Evidence is left out if another job has deleted its arcs during the read."""
    pool = 0 if limit <= 1 or among else max(limit, EVIDENCE_POOL)
    lengths = {"id_length": ID_LENGTH, "arc_id_length": ARC_ID_LENGTH}
    for claim, rows in tx.run("facts/read", ids=ids, stated=stated, limit=limit, pool=pool, among=among, **lengths):
        yield claim, [row for row in rows if len(row["steps"]) == len(arcs_under(row))]


def _path(row: Mapping[str, Any]) -> tuple[Evidence, ...]:
    """The sentences of an inference, from its head to its tail."""

    def sentence(step: Row) -> Row:
        return step | {"sentence_start": start_of_sentence(step), "confidence": row["confidence"], "metadata": {}}

    return (
        msgspec.convert(list(map(sentence, row["steps"])), tuple[Evidence, ...]) if row["origin"] == "inferred" else ()
    )


def explain(tx: Transaction, ids: list[str], max_grounds: int) -> list[Explanation]:
    facts = {fact.kb_id: fact for fact in read(tx, ids, max_grounds)}
    explanations = []
    for claim, rows in _with_evidence(tx, list(facts), max_grounds, stated=False):
        fact = facts[claim["kb_id"]]
        votes = {arc: cast or () for arc, cast in tx.run("arcs/votes", ids=list(map(arc_of, rows)))}
        grounds = tuple(_ground(row, votes.get(arc_of(row), ())) for row in rows)
        others = rivals.in_conflict_with(tx, fact.kb_id) if fact.conflict else []
        endings = [period.ending_fact for period in fact.periods if period.ending_fact]
        related = (tuple(read(tx, ids, 1) if ids else ()) for ids in (others, endings))
        explanations.append(Explanation(fact, claim["believed"], grounds, *related))
    return explanations


def _ground(row: Row, stored: Iterable[str]) -> Ground:
    ballots = [decode_ballot(arc_of(row), vote) for vote in stored]
    votes = (
        CastVote(ballot.extractor, ballot.version, ballot.vote.score, ballot.vote.reason)
        for ballot in ballots
        if _is_for(ballot.vote, row)
    )
    own = next(step for step in row["steps"] if step["kb_id"] == arc_of(row))
    place = own["document"], own["sentence"]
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
        ends = {row["head_entity"], row["tail_entity"]} if row.get("symmetric") else {row["head_entity"]}
        return row["origin"] == "inferred" and vote.via.arc == row.get("via", "") and vote.via.head in ends
    return "via" not in row and bool(row.get("symmetric") or vote.inverse == (row["head"] > row["tail"]))


def _limit(limit: int | None) -> int:
    return NO_LIMIT if limit is None else limit
