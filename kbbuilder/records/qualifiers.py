"""When a fact held, and for how much. A date is ISO 8601, as precise as its text: 2019, 2019-01 or 2019-01-04."""

import calendar
import re
from datetime import date

import msgspec


class Amount(msgspec.Struct, frozen=True):
    value: int | float
    currency: str | None = None
    """Its ISO 4217 code. None if the text does not say whose crowns or pesos they are."""

    def __str__(self) -> str:
        return f"{self.currency or ''} {self.value:,}".lstrip()


class Qualifiers(msgspec.Struct, frozen=True):
    """What one sentence says of a relation, besides that it holds."""

    valid_from: str | None = None
    valid_to: str | None = None
    amount: Amount | None = None
    share: float | None = None
    ongoing: bool = False
    """It has held since `valid_from`. A mere start, as in "bought in 2015", says nothing of the time of writing."""
    argument: str | None = None
    """The date that is itself one of the two arguments, as in a birth."""


class Tenure(msgspec.Struct, frozen=True, array_like=True):
    """When one sentence has a relation hold."""

    valid_from: str | None = None
    valid_to: str | None = None
    former: bool = False

    def shared(self, other: "Tenure") -> "Tenure | None":
        """The time in which both held. None if their dates keep them apart, or if one has ended and they may.

        >>> Tenure("2001", "2009", True).shared(Tenure("2005"))
        Tenure(valid_from='2005', valid_to='2009', former=True)
        >>> Tenure(None, "2009", True).shared(Tenure("2012")), Tenure(former=True).shared(Tenure("2012"))
        (None, None)
        """
        if Tenure() in (self, other):
            return other if self == Tenure() else self
        start = max(self.valid_from or "", other.valid_from or "") or None
        end = min(filter(None, (self.valid_to, other.valid_to)), default=None)
        if start and end and before(end, start):
            return None
        if any(each.former and not (each.valid_to and start) for each in (self, other)):
            return None
        return Tenure(start, end, self.former or other.former)


class Period(msgspec.Struct, frozen=True, omit_defaults=True):
    """One stretch of time in which a fact held. Only the first two dates are stated; the others are bounds."""

    valid_from: str | None
    valid_to: str | None
    began_after: str | None = None
    """It began at some unknown time after this, when another held it or when its earlier period ended."""
    ended_by: str | None = None
    """It ended at some unknown time up to this."""
    ending_fact: str | None = None
    """The `kb_id` of the successor's fact or of the death, if that is what shows that it ended."""

    def days(self) -> tuple[date, date]:
        """The first and the last day on which it may have held."""
        first, last = date.min, date.max
        if start := self.valid_from or self.began_after:
            first = _moved(first_day(start), 1) if not self.valid_from and _is_day(start) else first_day(start)
        if self.valid_to:
            last = last_day(self.valid_to)
        if self.ended_by:
            last = min(last, _moved(last_day(self.ended_by), -1 if _is_day(self.ended_by) else 0))
        return first, max(first, last)

    def __str__(self) -> str:
        start = f"from {self.valid_from}" if self.valid_from else self.began_after and f"began after {self.began_after}"
        end = f"ended by {self.ended_by}" if self.ended_by else self.valid_to and f"until {self.valid_to}"
        return ("; " if self.ended_by or not self.valid_from else " ").join(filter(None, (start, end)))


def before(one: str, other: str) -> bool:
    """Whether all of one date is earlier than all of the other.

    >>> before("2015", "2016-01"), before("2015", "2015-06"), before("2015-06", "2015")
    (True, False, False)
    """
    return one[: len(other)] < other[: len(one)]


def is_date(text: str) -> bool:
    try:
        return bool(re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text) and first_day(text))
    except ValueError:
        return False


def first_day(iso: str) -> date:
    return date.fromisoformat((iso + "-01-01")[:10])


def last_day(iso: str) -> date:
    day = date.fromisoformat((iso + "-12")[:7] + "-01")
    return first_day(iso) if _is_day(iso) else day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _is_day(iso: str) -> bool:
    return len(iso) == 10


def _moved(day: date, days: int) -> date:
    return date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal()))


def in_words(periods: tuple[Period, ...], amount: Amount | None, share: float | None) -> list[str]:
    """
    >>> in_words((Period("2015", None, ended_by="2022"),), Amount(240_000_000, "USD"), 0.29)
    ['from 2015; ended by 2022', 'USD 240,000,000', '29%']
    """
    return [
        *filter(None, map(str, periods)),
        *[str(amount)] * bool(amount),
        *[f"{100 * (share or 0):g}%"] * bool(share),
    ]
