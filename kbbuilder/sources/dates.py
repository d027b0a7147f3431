"""Dates that a source declares, as ISO 8601 of the same precision. A time and its zone are dropped, not converted."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from kbbuilder.errors import InputError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_CLOCK = r"\d\d?:\d\d[\d:.]*(?: ?[ap]\.?m\.?)?(?: ?[a-z]{1,4})?(?: ?[+-][\d:]{2,5})?"
_TIME = rf"(?:(?:t|,? (?:at )?){_CLOCK})?"
_PLAIN_FORMS = [
    re.compile(form + _TIME)
    for form in (
        r"(?P<year>\d{4})(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?)?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{6}z?)?",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4}|\d\d)",
        rf"{_WEEKDAY}{_DAY}[ -](?:of )?{_NAME},?[ -](?P<year>\d{{4}}|\d\d)",
        rf"{_WEEKDAY}{_NAME} {_DAY},? (?:{_CLOCK} )?(?P<year>\d{{4}})",
        rf"{_NAME},?[ -](?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[ -]{_NAME}(?:[ -]{_DAY})?",
    )
]
_EITHER_ORDER = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)" + _TIME)
_SPREADSHEET_DAYS = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LAST_YEAR = 2200
_UNIX_SECONDS = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")


def iso_date(written: str, day_first: bool | None = None) -> str | None:
    """None for what is no date, or could be either of two.

    >>> iso_date("Fri, 4 Jan 2019 23:30:00 -0500"), iso_date("March 2020"), iso_date("45322"), iso_date("1/2/2024")
    ('2019-01-04', '2020-03', '2024-01-31', None)
    """
    written = _tidy(written)
    for form in _PLAIN_FORMS:
        if match := form.fullmatch(written):
            return _checked(**match.groupdict())
    if match := _EITHER_ORDER.fullmatch(written):
        first, second, year = match.groups()
        by_day, by_month = _checked(year, second, first), _checked(year, first, second)
        if by_day and by_month and by_day != by_month:
            return None if day_first is None else by_day if day_first else by_month
        return by_day or by_month
    if match := _SPREADSHEET_DAYS.fullmatch(written):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(match[1]))).isoformat()
    if match := _UNIX_SECONDS.fullmatch(written):
        return (date(1970, 1, 1) + timedelta(seconds=int(match[1]))).isoformat()
    return None


def date_of_number(written: str) -> str | None:
    """A number that is known to be a date: a year or, if it is too large for one, a spreadsheet's count of days.

    >>> [date_of_number(written) for written in ("19057", "19,057", "7305.0", "1952.0", "19520304", "May")]
    ['1952-03-04', '1952-03-04', '1919-12-31', '1952', '1952-03-04', None]
    """
    if not (number := re.fullmatch(r"(\d\d?[, ]\d{3}|\d{4,8})(?:[.,]\d+)?", written)):
        return None
    digits = re.sub("[, ]", "", number[1])
    is_days = len(digits) == 4 and int(digits) > _LAST_YEAR
    return (_SPREADSHEET_EPOCH + timedelta(days=int(digits))).isoformat() if is_days else iso_date(digits)


def date_of_writing(published: str | None, modified: str | None) -> str | None:
    """None for a text that was revised over a year later, since its "last year" could be counted from any day between.

    >>> date_of_writing("2019-02-21", "2019-03-01"), date_of_writing("2002-02-25", "2024-03-15")
    ('2019-02-21', None)
    """
    if published and modified and modified[: len(published)] > f"{int(published[:4]) + 1:04}{published[4:]}":
        return None
    return published


def is_day_first(column: Iterable[tuple[str, str]], remedy: str = "give --day-first or --month-first") -> bool | None:
    """The order that a column of (place, date) shows, or None if no date depends on it."""
    orders = set()
    doubtful = None
    for place, written in column:
        if match := _EITHER_ORDER.fullmatch(_tidy(written)):
            if iso_date(written):
                if int(match[1]) != int(match[2]):
                    orders.add(int(match[1]) > 12)
            elif iso_date(written, day_first=True):
                doubtful = doubtful or f"the date {written!r} ({place})"
    if doubtful and len(orders) != 1:
        raise InputError(f"{doubtful} can be read two ways; {remedy}")
    return orders.pop() if doubtful else None


def _tidy(written: str) -> str:
    return " ".join(written[:100].lower().split())


def _checked(year: str, month: str | None = None, day: str | None = None) -> str | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    month_number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month or 1)
    try:
        whole = date(century + int(year), month_number, int(day or 1))
    except ValueError:
        return None
    return whole.isoformat()[: 10 if day else 7 if month else 4]
