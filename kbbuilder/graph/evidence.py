"""Evidence: one `KbEvidence` node for each label on an arc, and for each known fact.

It carries all that its claim needs from the configuration, so that removing a document needs no configuration. It
holds no text: its id starts with that of its arc, which has the sentence and the document.
"""

from collections.abc import Iterable

from kbbuilder.config import Config
from kbbuilder.config.builtin import SAME_POST
from kbbuilder.graph import claims
from kbbuilder.graph.history import Row, present
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, Document, Label, digest
from kbbuilder.records.ids import claim_id


def from_label(label: Label, arc: Arc, document: Document, config: Config) -> Row:
    head, tail = arc.arguments(label.inverse)
    head_entity, tail_entity = _ends(label, arc)
    row = _row(head_entity, label.relation, tail_entity, config)
    if row["head_entity"] != head_entity:
        head, tail = tail, head
    confidence, said = round(label.confidence, 4), label.qualifiers
    if label.via and label.via.arc:
        row["via"] = label.via.arc
    row |= {
        "kb_id": arc.kb_id + digest(label.relation, row["claim"] if label.via else label.inverse, length=10),
        "origin": "inferred" if label.inferred else "stated",
        "confidence": confidence,
        "believed": confidence >= config.min_confidence,
        "claim": row["claim"] + arc.sentence.key,
        "sentence_start": arc.sentence.start,
        "head": [head.start, head.end],
        "tail": [tail.start, tail.end],
        "former": label.former,
        "title": label.title,
        "post": label.title and SAME_POST.get(label.title.lower(), label.title.lower()),
        "valid_from": said.valid_from,
        "valid_to": said.valid_to,
        "amount": said.amount and said.amount.value,
        "currency": said.amount and said.amount.currency,
        "share": said.share,
        "ongoing": said.ongoing or None,
        "argument": said.argument,
        "verdict": label.verdict or None,
        "date": document.date,
        "page": document.page_at(arc.head.start),
    }
    return present(row)


def claim_for(label: Label, arc: Arc, config: Config) -> str:
    head, tail = _ends(label, arc)
    return str(_row(head, label.relation, tail, config)["claim"])


def _ends(label: Label, arc: Arc) -> tuple[str, str]:
    if label.via:
        return label.via.head, label.via.tail
    return arc.pair[::-1] if label.inverse else arc.pair


def from_known(known_id: str, source: str, head: str, relation: str, tail: str, config: Config) -> Row:
    arc = known_id + digest(head, tail, length=16)
    known = {"kb_id": arc, "origin": "imported", "confidence": 1.0, "believed": True, "document": source}
    return present(_row(head, relation, tail, config) | known)


def _row(head: str, relation: str, tail: str, config: Config) -> Row:
    declared = config.relations[relation]
    if declared.symmetric:
        head, tail = sorted((head, tail))
    return {
        "claim": claim_id(head, relation, tail),
        "head_entity": head,
        "relation": relation,
        "tail_entity": tail,
        "single_value": declared.single_value or None,
        "symmetric": declared.symmetric or None,
        "single_head": declared.single_head or None,
        "keep_title": declared.keep_title or None,
        "permanent": declared.permanent or None,
        "ends_with": None if declared.permanent else list(declared.ends_with) or None,
        "ending": relation in config.endings or None,
    }


def replace(tx: Transaction, prefixes: list[str], rows: Iterable[Row] = ()) -> tuple[list[Row], list[Row]]:
    """Make these rows the evidence under these ids of documents or arcs, and update the facts.

    Returns the rows that went and those that came.
    """
    old = {row["kb_id"]: row for (row,) in tx.run("facts/evidence_under", prefixes=prefixes)}
    new = {row["kb_id"]: row for row in rows}
    gone = [row for kb_id, row in old.items() if new.get(kb_id) != row]
    come = [row for kb_id, row in new.items() if old.get(kb_id) != row]
    if gone or come:
        claims.exchange(tx, gone, come)
    return gone, come
