"""What a claim's sentences say of when it held, and the terms that follow from that.

A history rests on a bounded few of the sentences. They are chosen so that choosing among them and some new ones gives
what choosing among all would, which lets them be a claim's witnesses.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec

from kbbuilder.records.qualifiers import before, first_day, is_date, last_day

Row = dict[str, Any]
Stated = tuple[str, int]
"""A date, and how many sentences give it."""

ENOUGH = 3
"""Sentences or reports count up to this many."""
MAX_DATES = 12
"""Of starts, and of ends: the latest are kept."""
LINGERING_DAYS = 60
"""For so long after someone has left a post, reports still give them its title."""


def present(row: Row) -> Row:
    """As Neo4j stores it."""
    return {key: value for key, value in row.items() if value is not None}


class History(msgspec.Struct, frozen=True, omit_defaults=True):
    starts: tuple[Stated, ...] = ()
    ends: tuple[Stated, ...] = ()
    """In both, the date of the surest sentence comes first."""
    due: tuple[str, ...] = ()
    """Those of the ends that had not come when they were reported."""
    seen: tuple[str, ...] = ()
    """The first and last few dates of documents in which it holds."""
    gone: tuple[str, ...] = ()
    """The same for documents that call it former and give no end."""
    ended: bool = False
    """An undated document does so."""


class Term(msgspec.Struct, frozen=True):
    """A period as the claim's own sentences give it."""

    valid_from: str | None
    valid_to: str | None
    known: tuple[str, ...]
    """The dates on which it is known to have held, in order."""
    ended: bool
    began_after: str | None
    ended_by: str | None


def telling(stated: Sequence[Row]) -> list[Row]:
    """The rows that a history is made from. They come, and stay, in order of confidence."""
    kinds: dict[tuple[str | None, str], dict[str, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for row in stated:
        for kind, date in _marks(row):
            kinds[row.get("post"), kind][date].setdefault(row["claim"], row)
    kept: set[str] = set()
    for (_, kind), by_date in kinds.items():
        is_stated = kind in ("start", "end", "due")
        for date in sorted(by_date)[-MAX_DATES:] if is_stated else _outermost(sorted(by_date)):
            kept.update(row["kb_id"] for row in [*by_date[date].values()][: ENOUGH if is_stated else 1])
    return [row for row in stated if row["kb_id"] in kept]


def _marks(row: Row) -> Iterator[tuple[str, str]]:
    """A document that gives a start may be retelling it, so only one that says "since" shows that it still holds."""
    date = row["date"] if is_date(row.get("date", "")) else ""
    if "valid_from" in row:
        yield "start", row["valid_from"]
    if "valid_to" in row:
        is_over = row["former"] or row.get("permanent") or (date and before(row["valid_to"], date))
        yield "end" if is_over else "due", row["valid_to"]
        if is_over:
            return
    if row["former"]:
        yield "gone" if date else "ended", date
    elif date and not row.get("permanent") and ("valid_from" not in row or row.get("ongoing")):
        yield "seen", date


def _outermost(dates: Sequence[str]) -> list[str]:
    return sorted({*dates[:ENOUGH], *dates[-ENOUGH:]})


def main_post(rows: Sequence[Row]) -> str | None:
    """Of the posts that `telling` rows give one person in one body: the latest that is well attested."""
    held: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if "post" in row:
            held[row["post"]] += [date for kind, date in _marks(row) if kind in ("start", "seen")]
    return max(held, key=lambda post: (min(len({*held[post]}), ENOUGH), max(held[post], default="")), default=None)


def history_of(rows: Sequence[Row], post: str | None) -> History:
    """From `telling` rows. Another post's end counts only if it is later than all that is known of this one."""
    marks = [(*mark, row["claim"], row.get("post", post) == post) for row in rows for mark in _marks(row)]
    last = max((date for kind, date, _, is_own in marks if is_own and kind in ("start", "seen")), default="")
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for kind, date, sentence, is_own in marks:
        if is_own or (kind in ("end", "gone") and date > last):
            found[kind][date].add(sentence)
    starts, ends = (
        tuple((date, min(len(sentences), ENOUGH)) for date, sentences in own.items())
        for own in (found["start"], found["due"] | found["end"])
    )
    seen, gone = (tuple(_outermost(sorted(found[kind]))) for kind in ("seen", "gone"))
    return History(starts, ends, tuple(sorted(found["due"].keys() - found["end"])), seen, gone, bool(found["ended"]))


@dataclass
class _Stretch:
    """The marks that belong to one term."""

    starts: list[str] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    ends: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)


@lru_cache(maxsize=4096)
def terms_of(history: History, handovers: tuple[str, ...] = ()) -> tuple[Term, ...]:
    """In order, and at least one. `handovers` are the rivals' starts, in order: one of them parts two of its own."""
    starts, ends = _weighed(history.starts), _weighed(history.ends)
    stretches = _without_strays(_stretches(history, starts, ends, handovers), ends)
    terms: list[Term] = []
    for own in stretches:
        fitting = (date for date, weight in starts.items() if weight >= sum(before(each, date) for each in own.seen))
        start = max((date for date in fitting if date in own.starts), key=starts.__getitem__, default=None)
        end = max((date for date in ends if date in own.ends), key=ends.__getitem__, default=None)
        is_over = end is not None and end not in history.due
        known = sorted(filter(None, {start, *own.seen, end if is_over else None}))
        ended = is_over or bool(own.gone) or own is not stretches[-1] or (history.ended and len(stretches) == 1)
        began_after = (terms[-1].valid_to or terms[-1].ended_by) if terms and not start else None
        terms.append(Term(start, end, tuple(known), ended, began_after, None if end else min(own.gone, default=None)))
    return tuple(terms)


def _weighed(stated: Sequence[Stated]) -> dict[str, int]:
    """A year is another way to say a day within it, so it gives way to that day and adds to its weight."""
    return {
        date: sum(count for other, count in stated if date.startswith(other))
        for date, _ in stated
        if not any(other != date and other.startswith(date) for other, _ in stated)
    }


def _stretches(
    history: History, starts: dict[str, int], ends: dict[str, int], handovers: Sequence[str]
) -> list[_Stretch]:
    """An end sorts after all else on its date."""
    marks = [(date, 0, "starts") for date in starts] + [(date, 1, "seen") for date in history.seen]
    marks += [(f"{date}~", 2, "ends") for date in ends] + [(f"{date}~", 3, "gone") for date in history.gone]
    stretches, last = [_Stretch()], ""
    for place, _, kind in sorted(marks):
        date, own = place.rstrip("~"), stretches[-1]
        is_return = kind in ("starts", "seen") and bool(own.ends or own.gone)
        handover = handovers[bisect_right(handovers, f"{last}~") :][:1] if last and kind == "starts" else ()
        if is_return or any(before(each, date) for each in handover):
            stretches.append(_Stretch())
        getattr(stretches[-1], kind).append(date)
        last = date
    return stretches


def _without_strays(stretches: list[_Stretch], ends: dict[str, int]) -> list[_Stretch]:
    """A return that no sentence dates must be reported as often as the end was. One "former" yields to many reports."""
    kept = stretches[:1]
    for own in stretches[1:]:
        earlier = kept[-1]
        if own.starts:
            kept.append(own)
        elif not earlier.ends and len(earlier.gone) == 1 and len(own.seen) >= ENOUGH:
            kept[-1] = _Stretch(earlier.starts, earlier.seen + own.seen, own.ends, own.gone)
        else:
            end = last_day(max(earlier.ends + earlier.gone))
            later = sum((first_day(date) - end).days > LINGERING_DAYS for date in own.seen)
            if later >= min(sum(map(ends.__getitem__, earlier.ends)) + len(earlier.gone), ENOUGH):
                kept.append(own)
            else:
                earlier.ends += own.ends
                earlier.gone += own.gone
    return kept
