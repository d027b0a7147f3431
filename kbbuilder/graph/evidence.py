"""Evidence, and the facts that follow from it.

Each label is one `KbEvidence` node. All the evidence for a head, relation and tail folds into one `KbClaim` node, and
a claim that is believed is published as a relationship. Evidence carries what folding needs from the configuration,
so that removing a document needs no configuration at all.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from kbbuilder.config import Config
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, Document, Label, digest

Row = dict[str, Any]


def from_label(label: Label, arc: Arc, document: Document, config: Config) -> Row:
    head, tail = arc.arguments(label.inverse)
    head_entity, tail_entity = arc.pair[::-1] if label.inverse else arc.pair
    row = _row(arc.kb_id, head_entity, label.relation, tail_entity, config)
    if row["head_entity"] != head_entity:
        head, tail = tail, head
    confidence = round(label.confidence, 4)
    return row | {
        "kb_id": arc.kb_id + digest(label.relation, label.inverse, length=10),
        "origin": "inferred" if label.inferred else "stated",
        "confidence": confidence,
        "believed": confidence >= config.min_confidence,
        "document": document.id,
        "sentence": arc.excerpt,
        "sentence_key": arc.sentence.key,
        "sentence_start": arc.sentence.start,
        "head": [head.start, head.end],
        "tail": [tail.start, tail.end],
        "former": label.former,
        "title": label.title,
        "verdict": label.verdict or None,
        "date": document.date,
        "page": document.page_at(arc.head.start),
    }


def from_known(known_id: str, source: str, head: str, relation: str, tail: str, config: Config) -> Row:
    arc = known_id + digest(head, tail, length=16)
    known = {"kb_id": arc, "origin": "imported", "confidence": 1.0, "believed": True, "document": source}
    return _row(arc, head, relation, tail, config) | known


def _row(arc: str, head: str, relation: str, tail: str, config: Config) -> Row:
    declared = config.relations[relation]
    if declared.symmetric:
        head, tail = sorted((head, tail))
    return {
        "arc": arc,
        "claim": digest("fact", head, relation, tail),
        "head_entity": head,
        "relation": relation,
        "tail_entity": tail,
        "single_value": declared.single_value,
        "symmetric": declared.symmetric,
    }


def replace(tx: Transaction, prefixes: list[str], rows: Iterable[Row] = ()) -> tuple[list[Row], list[Row]]:
    """Make these rows the evidence under these ids of documents or arcs, and update the facts.

    Returns the rows that went and those that came.
    """
    old = {row["kb_id"]: row for (row,) in tx.run("facts/evidence_under", prefixes=prefixes)}
    new = {row["kb_id"]: {key: value for key, value in row.items() if value is not None} for row in rows}
    gone = [row for kb_id, row in old.items() if new.get(kb_id) != row]
    come = [row for kb_id, row in new.items() if old.get(kb_id) != row]
    if gone:
        tx.run("facts/delete_evidence", ids=[row["kb_id"] for row in gone])
    if come:
        tx.run("facts/create_evidence", evidence=come)
    if gone or come:
        _recount(tx, {row["claim"] for row in gone + come})
    return gone, come


def _recount(tx: Transaction, claims: set[str]) -> None:
    retracted: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
    published: dict[str, set[str]] = defaultdict(set)
    groups = set()
    for before, after in tx.run("facts/recount", ids=list(claims)):
        if after and after["believed"]:
            published[after["relation"]].add(after["kb_id"])
        elif before and before["believed"]:
            retracted[before["relation"]].append(before)
        believed = (claim for claim in (before, after) if claim and claim["believed"])
        groups.update((claim["head"], claim["relation"]) for claim in believed if claim["single_value"])
    if groups:
        for kb_id, relation in tx.run("facts/mark_conflicts", groups=[list(group) for group in groups]):
            published[relation].add(kb_id)
    for relation, gone in retracted.items():
        tx.run_for(relation, "facts/retract", claims=gone)
    for relation, ids in published.items():
        tx.run_for(relation, "facts/publish", ids=list(ids))
