"""Finding dates. A grammar does it, since taggers cut dates short, run two together and call durations dates."""

import re
from collections.abc import Iterator

from kbbuilder.english.lexicon import CARDINALS, MONTHS, ORDINALS, WEEKDAYS
from kbbuilder.records import DATE
from kbbuilder.records.tokens import Span, Tokens
from kbbuilder.records.wording import word_set

_FULL_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_SHORT_MONTHS = "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
_MONTH = rf"(?:{_FULL_MONTHS}|{_FULL_MONTHS.upper()}|(?:{_SHORT_MONTHS})\.?)(?![A-Za-z])"
_WEEKDAY = rf"(?:{'|'.join(sorted(day.title() for day in WEEKDAYS))})"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?!\w|[,.:]\d{2,3}\b)"
_ORDINAL = rf"(?i:{'|'.join(ORDINALS).replace('-', '[- ]')})"
_ERA = r"\ (?:BCE?|AD|CE|B\.C\.|A\.D\.)"
_YEAR = rf"(?:\d{{1,4}}{_ERA}|[12]\d{{3}}|[1-9]\d\d(?!\ (?!in|at|and|to|or|was|is)[a-z]))(?!\w|,\d{{3}})"
_DATE = re.compile(
    rf"""(?<![\w$£€/.])(?:
        (?:{_WEEKDAY},?\ )?(?:
            (?:{_DAY}(?:\ of\ |[ -])|(?:{_DAY}|{_ORDINAL})\ (?i:day\ )?of\ ){_MONTH}(?:(?:,\ ?|\ of\ |[ -]){_YEAR})?
            | {_MONTH}\ (?:the\ )?{_ORDINAL},?\ {_YEAR} | {_MONTH}\ the\ {_ORDINAL}(?!\ ?-|\ (?!in|at|and)[a-z])
            | {_MONTH}\ (?:the\ )?{_DAY}(?:(?:\ ?[–-]\ ?{_DAY})?(?:\ ?,\ ?|\ of\ |\ ){_YEAR})?
        )
        | {_MONTH}(?:,|\ of)?\ {_YEAR}
        | [12]\d{{3}}(?P<mark>[-/.])[01]?\d(?P=mark)[0-3]?\d
        | [0-3]?\d(?P<other>[-/.])[0-3]?\d(?P=other)[12]\d{{3}} | [0-3]?\d/[0-3]?\d/\d\d
        | \d{{1,4}}{_ERA} | AD\ \d{{1,4}} | (?:1\d|20)\d0'?s | \d\d?(?:st|nd|rd|th)\ century(?:{_ERA})?
        | (?:(?i:last|next|this)\ )?{_WEEKDAY}
        | (?i:yesterday|today|tomorrow|tonight|last\ night|this\ (?:morning|afternoon|evening))
        | (?<![Tt]he\ )(?i:last|next|this)\ (?:year|month|week|{_MONTH}(?!\ \d))
        | (?i:that|the\ (?:same|following|next|previous))\ (?:year|month|day)
        | (?i:\d{{1,3}}|a|{"|".join(CARDINALS)})\ (?:year|month|week|day)s?\ ago(?:\ today)?
    )(?!\w)""",
    re.VERBOSE,
)
_CUES = MONTHS | WEEKDAYS | word_set("yesterday today tomorrow tonight last next this ago year month day")
_DIGIT = re.compile(r"\d")
_BARE_YEAR = re.compile(r"(?:c\.)?(1\d{3}|20\d\d|[1-9]\d\d)(?:/\d{1,4})?")
_BEFORE_DATES = word_set("in since until till born died c ca circa b d fl")
_DASHES = ("-", "–", "—")
_MEASURES = word_set("% percent million billion m km mm kg ft mi cc feet people mhz hours utc gmt")


def dates(tokens: Tokens) -> Iterator[Span]:
    """Dates of more than a bare year or month."""
    if _CUES.isdisjoint(tokens.keys) and not _DIGIT.search(tokens.text, tokens.starts[0], tokens.ends[-1]):
        return
    for found in _DATE.finditer(tokens.text, tokens.starts[0], tokens.ends[-1]):
        first, stop = tokens.covering(*found.span())
        if tokens.starts[first] == found.start():
            yield Span(first, stop - (tokens.words[stop - 1] == "."), DATE, "date")


def bare_dates(tokens: Tokens) -> Iterator[Span]:
    """Years and months that stand alone. Only their context tells them from numbers and names."""
    tagged = {index for chunk in tokens.chunks if chunk.type == DATE for index in range(chunk.first, chunk.stop)}
    for index, key in enumerate(tokens.keys):
        if key in MONTHS:
            cued = index in tagged or tokens.key(index - 1) in _BEFORE_DATES
            if cued and tokens.is_capital(index) and tokens.tags[index] != "MD":
                yield Span(index, index + 1, DATE, "date")
        elif (year := _BARE_YEAR.fullmatch(key)) and _is_year(tokens, index, len(year[1]) == 4, index in tagged):
            yield Span(index, index + 1, DATE, "date")


def _is_year(tokens: Tokens, index: int, four_digits: bool, tagged: bool) -> bool:
    before, after = tokens.key(index - 1), tokens.key(index + 1)
    if tokens.tag(index - 1) == "$" or before in ("#", "no", "room", "suite", "box") or after in _MEASURES:
        return False
    if after in _DASHES and tokens.key(index + 3).replace(".", "") in ("bc", "bce"):
        return False
    cued = before in _BEFORE_DATES
    counts = tokens.deps[index] == "nummod" and tokens.heads[index] > index
    if counts and tokens.tag(index + 1) == "NNS":
        return four_digits and (tokens.tag(index - 1) in ("DT", "PRP$", "POS") or (cued and tagged))
    if four_digits:
        beside = [tokens.word(index + 2 * step) for step in (-1, 1) if tokens.word(index + step) == "-"]
        return not any(word.isdigit() and len(word) == 3 for word in beside) or tokens.word(index - 3) == "("
    if (before == "(" and after in _DASHES) or (before in _DASHES and after == ")"):
        return True
    return not counts and after not in ("of", "-") and (cued or (tagged and tokens.tag(index - 1) in ("IN", "CC")))
