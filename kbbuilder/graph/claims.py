"""Folds evidence into claims, and publishes the believed ones as relationships.

A claim names its witnesses: the few pieces of evidence that decide everything about it but its support. While they
stay, a change is folded in without reading the rest, so a fact with 50,000 sentences costs no more than another.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

import msgspec

from kbbuilder.config import builtin_relations, relationship_type
from kbbuilder.graph import rivals, succession
from kbbuilder.graph.history import History, Row, history_of, main_post, present, telling
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.ids import ARC_ID_LENGTH, ID_LENGTH

T = TypeVar("T")

_DECLARED = ("single_head", "keep_title", "permanent", "ends_with", "ending")


def fold(evidence: Iterable[Row]) -> Row:
    """The claim that some evidence makes. What is not believed counts only if nothing is.

    Its periods are those of its own sentences, until `rivals` has settled it. `quoted` is not stored: it names the arcs
    whose sentences a believed claim shows.
    """
    ranked = sorted(evidence, key=lambda row: (not row["believed"], -row["confidence"], row["kb_id"]))
    counted = [row for row in ranked if row["believed"] == ranked[0]["believed"]]
    stated = [row for row in counted if row["origin"] == "stated"]
    dated = [row for row in stated if "date" in row]
    told = telling(stated or [row for row in counted if row["origin"] == "inferred"])
    witnesses = {row["kb_id"] for row in told}

    def witness(rows: Iterable[Row]) -> Row:
        if row := next(iter(rows), {}):
            witnesses.add(row["kb_id"])
        return row

    def latest(rows: Iterable[Row], *keys: str) -> Row:
        """By the first of these dates that it has."""
        return witness(sorted(rows, key=lambda row: next(filter(None, map(row.get, keys)), ""), reverse=True))

    best, statement = witness(counted), witness(stated)
    imported = bool(witness([row for row in counted if row["origin"] == "imported"]))
    shown = statement or (None if imported else best)
    posts = {row.get("post") for row in stated if "title" in row}
    titles = {post: witness(row for row in stated if "title" in row and row.get("post") == post) for post in posts}
    post = main_post(told) or witness(row for row in stated if "title" in row).get("post")
    history = history_of(told, post)
    paid = latest((row for row in stated if "amount" in row), "valid_from")
    claim = {
        "kb_id": claim_of(best),
        "head": best["head_entity"],
        "tail": best["tail_entity"],
        **{key: best[key] for key in ("relation", "believed", "confidence")},
        **{key: best.get(key, False) for key in ("single_value", "symmetric")},
        **{key: best.get(key) for key in _DECLARED},
        "support": len({row["claim"] for row in stated}),
        "quoted": arcs_under(shown) if shown and best["believed"] else [],
        "title": titles.get(post, {}).get("title"),
        "post": post,
        "first_reported": witness(sorted(dated, key=lambda row: row["date"])).get("date"),
        "last_reported": latest(dated, "date").get("date"),
        "history": None if history == History() else msgspec.json.encode(history).decode(),
        "argument": witness(row for row in stated if "argument" in row).get("argument"),
        "amount": paid.get("amount"),
        "currency": paid.get("currency"),
        "share": latest((row for row in stated if "share" in row), "valid_from", "date").get("share"),
        "imported": imported,
        "inferred": not (imported or stated),
        "conflict": False,
        "witnesses": sorted(witnesses),
    }
    return claim | succession.properties(succession.standing(succession.holder_of(claim)), claim)


def exchange(tx: Transaction, gone: Sequence[Row], come: Sequence[Row]) -> None:
    """Delete and create evidence, and bring its claims and their facts up to date."""
    changes: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((gone, come)):
        for row in rows:
            changes[claim_of(row)][side].append(row)
    if gone:
        tx.run("facts/delete_evidence", ids=[row["kb_id"] for row in gone])
    old, new = _refold(tx, changes)
    if come:
        tx.run("facts/create_evidence", evidence=list(come))
    quoted = [claim.pop("quoted") for claim in new.values()]
    tx.run("facts/write_claims", claims=list(zip(map(present, new.values()), quoted, strict=True)))
    if emptied := [kb_id for kb_id in old if kb_id not in new]:
        tx.run("facts/delete_claims", ids=emptied)
    _publish(tx, [claim for claim in old.values() if claim["believed"]], [c for c in new.values() if c["believed"]])


def _refold(tx: Transaction, changes: dict[str, tuple[list[Row], list[Row]]]) -> tuple[dict[str, Row], dict[str, Row]]:
    """The claims as they were and as they will be. What goes has been deleted, and what comes is not yet created."""
    old, new = {}, {}
    for claim, witnesses in tx.run("facts/claims", ids=list(changes)):
        old[claim["kb_id"]] = claim
        if len(witnesses) == len(claim["witnesses"]):
            folded = fold(witnesses + changes[claim["kb_id"]][1])
            if folded["believed"] == claim["believed"]:
                new[claim["kb_id"]] = folded
    if new:
        sentences = {kb_id: [_sentences(rows, old[kb_id]) for rows in changes[kb_id]] for kb_id in new}
        asked = [[key, old[kb_id]["believed"]] for kb_id, (lost, won) in sentences.items() for key in lost ^ won]
        standing = {key for (key,) in tx.run("facts/supporting", sentences=asked)}
        for kb_id, (lost, won) in sentences.items():
            new[kb_id]["support"] = old[kb_id]["support"] + len(won - standing) - len(lost - standing)
    evidence = {kb_id: list(come) for kb_id, (_, come) in changes.items() if kb_id not in new}
    if unread := [kb_id for kb_id in evidence if kb_id in old]:
        for kb_id, row in tx.run("facts/evidence_for", ids=unread):
            evidence[kb_id].append(row)
    return old, new | {kb_id: fold(rows) for kb_id, rows in evidence.items() if rows}


def _sentences(rows: Iterable[Row], claim: Row) -> set[str]:
    return {row["claim"] for row in rows if row["origin"] == "stated" and row["believed"] == claim["believed"]}


def claim_of(evidence: Row) -> str:
    return str(evidence["claim"][:ID_LENGTH])


def arc_of(evidence: Row) -> str:
    return str(evidence["kb_id"][:ARC_ID_LENGTH])


def arcs_under(evidence: Row) -> list[str]:
    """Its arc and, for an inference along a path, the second."""
    return [arc_of(evidence), *filter(None, [evidence.get("via")])]


def _publish(tx: Transaction, before: Collection[Row], after: Collection[Row]) -> None:
    """Go from the facts of one set of believed claims to those of another."""
    for own, others, change in ((after, before, 1), (before, after, -1)):
        kept = {claim["kb_id"] for claim in others}
        tx.turnover += [(claim, change) for claim in own if claim["kb_id"] not in kept]
    published = {claim["kb_id"]: claim["relation"] for claim in after} | dict(rivals.settle(tx, before, after))
    for kinds, own in _by_types((c["relation"], c) for c in before if c["kb_id"] not in published).items():
        tx.run_for(kinds, "facts/retract", claims=[[each["kb_id"], each["head"], each["tail"]] for each in own])
    for kinds, ids in _by_types((relation, kb_id) for kb_id, relation in published.items()).items():
        tx.run_for(kinds, "facts/publish", facts=[[kb_id, relationship_type(published[kb_id])] for kb_id in ids])


def _by_types(items: Iterable[tuple[str, T]]) -> dict[tuple[str, ...], list[T]]:
    """Groups the items of relations. The built-in ones share a query, since planning one takes longer than it runs."""
    builtin = tuple(builtin_relations())
    groups = defaultdict(list)
    for relation, item in items:
        groups[builtin if relation in builtin else (relation,)].append(item)
    return groups
