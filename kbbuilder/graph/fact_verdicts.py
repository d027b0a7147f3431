"""People's verdicts on facts. Each is a decision that names the claim that it bears on, as merges now have it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from kbbuilder.graph import pending
from kbbuilder.graph.neighbours import Pair, readers
from kbbuilder.graph.transaction import NO_LIMIT, Transaction
from kbbuilder.records.ids import ID_LENGTH, claim_id
from kbbuilder.records.stamps import LABELS, decode_stamp, without
from kbbuilder.records.stored import Decision


def every(tx: Transaction) -> dict[Decision, str]:
    """Each with its claim."""
    return {verdict: claim for claim, verdict in page(tx, "", NO_LIMIT)}


def page(tx: Transaction, after: str, limit: int) -> list[tuple[str, Decision]]:
    """The next ones in the order of their claims, each after its claim."""
    return [
        (claim, msgspec.convert(row, Decision)) for claim, row in tx.run("decisions/on_facts", after=after, limit=limit)
    ]


def on_claims(tx: Transaction, claims: Iterable[str]) -> dict[str, list[Decision]]:
    """After a merge, several may bear on one."""
    found = defaultdict(list)
    for claim, row in tx.run("decisions/on_claims", claims=list(set(claims))):
        found[claim].append(msgspec.convert(row, Decision))
    return dict(found)


def claim_of(verdict: Decision, ends: Pair) -> str:
    """`ends` are its head and tail, as merges now have them."""
    head, tail = sorted(ends) if verdict.symmetric else ends
    return claim_id(head, verdict.relation or "", tail)


def place(tx: Transaction, verdicts: Mapping[Decision, Pair], left: Iterable[str] = ()) -> None:
    """Have these verdicts bear on the claims between these ends, and no longer on those that they `left`."""
    claims = {verdict.kb_id: claim_of(verdict, ends) for verdict, ends in verdicts.items()}
    tx.run("decisions/set_claims", rows=list(claims.items()))
    relabel(tx, [*claims.values(), *left], verdicts.values())


def relabel(tx: Transaction, claims: list[str], pairs: Iterable[Pair]) -> dict[str, int]:
    """Make the labels pending of the documents that give these claims. Returns their lengths.

    One that gives a claim only faintly has no evidence to be found by, so those with an arc between the `pairs` go too.
    """
    rows = tx.run("facts/documents_for", ids=claims, id_length=ID_LENGTH) + readers(tx, (), pairs)
    pending.restamp(tx, {kb_id: without(decode_stamp(stamp), LABELS) for kb_id, stamp, _ in rows})
    return {kb_id: chars for kb_id, _, chars in rows}
