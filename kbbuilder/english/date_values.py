"""Reads dates as ISO 8601 values. Relative ones count from the document's date, never from the clock."""

import re
from datetime import date, timedelta
from typing import Literal

from kbbuilder.english.lexicon import CARDINALS, ORDINALS

Tense = Literal["past", "future"] | None

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH_NUMBERS = {
    form.lower(): number for number, month in enumerate(_MONTHS, 1) for form in (month, month[:3], month[:4])
}
_COUNTS = {"a": 1} | {word: count for count, word in enumerate(CARDINALS, 1)}
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_FILLERS = frozenset(
    """on in the of about around circa c ca early earlier late later mid end beginning start spring summer autumn fall
    winter morning afternoon evening night ad ce""".split()  # noqa: SIM905
)
_DAY_IN_WORDS = re.compile(rf"\b(?:{'|'.join(ORDINALS).replace('-', '[- ]')})\b")
_TOKEN = re.compile(r"([0-9]+)(?:st|nd|rd|th)?(?![a-z])|([^\W_]+)")
_ISO = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:[T ][0-9:.+Z-]+)?")
_NUMERIC = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})")
_MAX_CHARS = 80


def absolute_date(text: str) -> str | None:
    """The value of a date that states its year. Ranges, decades and ambiguous numbers have none.

    >>> [absolute_date(text) for text in ("March 4th, 2019", "late 1998", "22/04/1977", "03/04/2019", "1992-95")]
    ['2019-03-04', '1998', '1977-04-22', None, None]
    """
    if len(text) > _MAX_CHARS:
        return None
    compact = re.sub(r" ?([-/.]) ?", r"\1", text.strip())
    if found := _ISO.fullmatch(compact):
        return _value(*map(int, found.groups()))
    if found := _NUMERIC.fullmatch(compact):
        first, second, year = map(int, found.groups())
        readings = {_value(year, first, second), _value(year, second, first)} - {None}
        return readings.pop() if len(readings) == 1 else None
    if found := re.fullmatch(r"([0-9]{4})-(0[1-9]|1[0-2])", compact):
        is_season = int(found[2]) == (int(found[1]) + 1) % 100
        return None if is_season else compact
    words = [word for word in _words(text) if word not in _WEEKDAYS and word != "year"]
    if not words or not (years := [word for word in words if word.isdecimal() and 3 <= len(word) <= 4]):
        return None
    words.remove(years[0])
    if not words:
        return _value(int(years[0])) if int(years[0]) < 2200 and not re.search(r"[0-9]['’]s", text) else None
    month_and_day = _month_and_day(words)
    return _value(int(years[0]), *month_and_day) if month_and_day else None


def relative_date(text: str, anchor: str, tense: Tense) -> str | None:
    """The value of a date without a year, in a document of the date `anchor`, if that is precise enough.

    >>> [relative_date(text, "2019-01-04", "past") for text in ("Monday", "yesterday", "last year", "4 March")]
    ['2018-12-31', '2019-01-03', '2018', '2018-03-04']
    """
    if len(text) > _MAX_CHARS or not (anchor_value := absolute_date(anchor)):
        return None
    now = [int(part) for part in anchor_value.split("-")]
    words = _words(text)
    if re.search(r"\b(?:the (?:last|next)|(?:year|month|day)s? (?:later|earlier))\b", text.lower()):
        return None
    match words:
        case [step, "year" | "month" as unit] if step in _STEPS:
            return _shifted(now, unit, _STEPS[step])
        case [count, unit, "ago"] if count in _COUNTS or count.isdecimal():
            return _shifted(now, unit.removesuffix("s"), -(_COUNTS.get(count) or int(count)))
        case [count, unit, "ago", "today"] if count in _COUNTS or count.isdecimal():
            return _same_day(now, unit.removesuffix("s"), -(_COUNTS.get(count) or int(count)))
        case [day] if day in _DAYS_AWAY:
            return _shifted(now, "day", _DAYS_AWAY[day]) if day != "today" or tense else None
        case [*rest, step, "year"] if step in _STEPS and (month_and_day := _month_and_day(rest)):
            return _value(now[0] + _STEPS[step], *month_and_day)
        case ["last"] if text.lower().endswith("night"):
            return _shifted(now, "day", -1)
    return _named_day(words, now, tense)


def _named_day(words: list[str], now: list[int], tense: Tense) -> str | None:
    """The nearest weekday, or month and day, in the direction that "last", "next" or the tense gives."""
    step = _STEPS[words.pop(0)] if words and words[0] in _STEPS else 0
    direction = step or {"past": -1, "future": 1, None: 0}[tense]
    if len(words) == 1 and words[0] in _WEEKDAYS:
        if len(now) < 3 or not direction:
            return None
        days = (_WEEKDAYS.index(words[0]) - date(now[0], now[1], now[2]).weekday()) * direction % 7
        return _shifted(now, "day", direction * (days or 7 * abs(step)))
    month_and_day = _month_and_day([word for word in words if word not in _WEEKDAYS])
    if not month_and_day or len(now) < 2:
        return None
    if not direction:
        # With no tense to go by, only a month next to the document's own is safe.
        direction = (month_and_day[0] - now[1] + 6) % 12 - 6
        if abs(direction) > 1:
            return None
    shared = min(len(month_and_day), len(now) - 1)
    stated, current = month_and_day[:shared], tuple(now[1 : 1 + shared])
    lies = (stated > current) - (stated < current)
    value = _value(now[0] + (direction if lies == -direction or (step and not lies) else 0), *month_and_day)
    if value and len(month_and_day) == 2 and words[0] in _WEEKDAYS:
        return value if _WEEKDAYS[date.fromisoformat(value).weekday()] == words[0] else None
    return value


def date_name(value: str) -> str:
    """
    >>> date_name("1963-03-13"), date_name("1963-03"), date_name("0987")
    ('13 March 1963', 'March 1963', '987')
    """
    year, *rest = map(int, value.split("-"))
    return " ".join([*map(str, rest[1:]), *(_MONTHS[month - 1] for month in rest[:1]), str(year)])


def _words(text: str) -> list[str]:
    plain = _DAY_IN_WORDS.sub(lambda found: str(ORDINALS.index(found[0].replace(" ", "-")) + 1), text.lower())
    words = (number or word for number, word in _TOKEN.findall(plain.replace(" day of ", " ")))
    return [word for word in words if word not in _FILLERS]


def _month_and_day(words: list[str]) -> tuple[int, ...] | None:
    match sorted(words):
        case [month] if month in _MONTH_NUMBERS:
            return (_MONTH_NUMBERS[month],)
        case [day, month] if day.isdecimal() and month in _MONTH_NUMBERS:
            return _MONTH_NUMBERS[month], int(day)
    return None


def _value(*parts: int) -> str | None:
    try:
        return date(*(*parts, 1, 1)[:3]).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, OverflowError):
        return None


def _same_day(now: list[int], unit: str, count: int) -> str | None:
    """The very day that is some years, months, weeks or days away."""
    if unit in ("week", "day"):
        return _shifted(now, "day", count * (7 if unit == "week" else 1))
    month = _shifted(now, "month", count * (12 if unit == "year" else 1))
    return _value(*map(int, month.split("-")), now[2]) if month and len(now) > 2 else None


def _shifted(now: list[int], unit: str, count: int) -> str | None:
    if unit == "year":
        return _value(now[0] + count)
    if unit == "month" and len(now) > 1:
        year, month = divmod(now[0] * 12 + now[1] - 1 + count, 12)
        return _value(year, month + 1)
    if unit == "day" and len(now) > 2:
        try:
            return (date(now[0], now[1], now[2]) + timedelta(count)).isoformat()
        except OverflowError:
            return None
    return None
