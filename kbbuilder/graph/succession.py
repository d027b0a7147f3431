"""A claim's periods, once its rivals and the facts that end it are taken into account.

Each claim is judged by the others' own histories, never by what was concluded of them, so no order matters.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from kbbuilder.graph.history import ENOUGH, History, Row, Term, terms_of
from kbbuilder.records.qualifiers import Period, before

SURE = 0.8
"""The confidence from which a single sentence with a start can unseat a well-supported holder."""


class Holder(NamedTuple):
    kb_id: str
    history: History
    support: int
    confidence: float


class Ending(NamedTuple):
    """A fact such as a death."""

    kb_id: str
    by: str | None
    support: int


class Standing(NamedTuple):
    periods: tuple[Period, ...]
    former: bool


def standing(own: Holder, rivals: Sequence[Holder] = (), endings: Iterable[Ending] = ()) -> Standing:
    handovers = tuple(sorted({date for each in (own, *rivals) for date, _ in each.history.starts})) if rivals else ()
    others = [(rival, term) for rival in rivals for term in terms_of(rival.history, handovers)]
    terms = terms_of(own.history, handovers)
    periods, ended = [], False
    for term in terms:
        enders = [
            Ending(rival.kb_id, _first_after(term.known[-1], other), rival.support)
            for rival, other in others
            if _succeeds(rival, other, own, term)
        ]
        enders += [ending for ending in endings if _ends(ending, term)] if term is terms[-1] else ()
        earlier = [other.known[-1] for rival, other in others if _succeeds(own, term, rival, other)]
        periods.append(_period(term, enders, earlier))
        ended = term.ended or bool(enders)
    return Standing(() if periods == [Period(None, None)] else tuple(periods), ended)


def _first_after(last: str, later: Term) -> str:
    if later.valid_from and not before(later.valid_from, last):
        return later.valid_from
    return next(date for date in later.known if before(last, date))


def _period(term: Term, enders: Sequence[Ending], earlier: Sequence[str]) -> Period:
    """`earlier` has the last date on which each predecessor is known to have held it."""
    bounds = [term.began_after, *(date for date in earlier if before(date, term.known[0]))]
    began_after = None if term.valid_from else max(filter(None, bounds), default=None)
    first = min(enders, key=lambda each: (each.by or "~", each.kb_id), default=None)
    if first and not (term.ended and (term.valid_to or (term.ended_by or "~") <= (first.by or "~"))):
        return Period(term.valid_from, term.valid_to, began_after, first.by, first.kb_id)
    return Period(term.valid_from, term.valid_to, began_after, term.ended_by)


def _succeeds(new: Holder, later: Term, old: Holder, earlier: Term) -> bool:
    """Whether one term shows that another has ended. A single doubtful sentence cannot show it of a well-known one."""
    if not (later.known and earlier.known):
        return False
    since = sum(before(earlier.known[-1], date) for date in later.known)
    if since > 1:
        return True
    if not before(earlier.known[0], later.known[0]):
        return False
    is_credible = new.support > 1 or old.support < ENOUGH
    if later.valid_from and not before(later.valid_from, earlier.known[-1]):
        return is_credible or new.confidence >= SURE
    return is_credible and since > 0


def _ends(ending: Ending, term: Term) -> bool:
    """A death does not end what began after it, nor, on one sentence, what many later reports still give."""
    if not (by := ending.by):
        return True
    is_belied = ending.support < 2 and sum(before(by, date) for date in term.known) >= ENOUGH
    return not (is_belied or (term.valid_from and before(by, term.valid_from)))


def overlap(one: Standing, other: Standing) -> bool:
    """Whether both hold now, or stated dates put both in the same time. A handover within a year is no overlap."""
    if not (one.former or other.former):
        return True
    return any(
        before(start, other_end) and before(other_start, end)
        for start, end in _stated(one)
        for other_start, other_end in _stated(other)
    )


def _stated(own: Standing) -> list[tuple[str, str]]:
    ends = [period.valid_to for period in own.periods]
    if ends and not own.former:
        ends[-1] = ends[-1] or "~"
    return [(each.valid_from, end) for each, end in zip(own.periods, ends, strict=True) if each.valid_from and end]


def holder_of(claim: Row) -> Holder:
    history = msgspec.json.decode(claim.get("history") or "{}", type=History)
    return Holder(claim["kb_id"], history, claim["support"], claim["confidence"])


def standing_of(claim: Row) -> Standing:
    return Standing(msgspec.json.decode(claim.get("bounds") or "[]", type=tuple[Period, ...]), claim["former"])


def properties(own: Standing, claim: Row) -> dict[str, Any]:
    """A standing as a claim stores it. `windows` has the days on which it may have held, for `facts --as-of`."""
    latest = own.periods[-1] if own.periods else Period(None, None)
    possible = own.periods
    if claim.get("permanent"):
        start = claim.get("argument") or next((each.valid_from for each in own.periods if each.valid_from), None)
        possible = (Period(start, None),) if start else ()
    return {
        "former": own.former and not claim.get("permanent"),
        "valid_from": latest.valid_from,
        "valid_to": latest.valid_to,
        "date": claim.get("argument") or latest.valid_from or latest.valid_to,
        "periods": [f"{each.valid_from or ''}/{each.valid_to or ''}" for each in own.periods] or None,
        "bounds": msgspec.json.encode(own.periods).decode() if own.periods else None,
        "windows": ["{}/{}/{}".format(*each.days(), each.valid_from or "") for each in possible] or None,
    }
