"""Gives date mentions their entities. A date is right or absent: if what it counts from is in doubt, it has none."""

import re
from collections.abc import Iterator, Sequence

from kbbuilder.english.date_values import Tense, absolute_date, date_name, relative_date
from kbbuilder.english.lexicon import CARDINALS
from kbbuilder.english.spelling import words_of
from kbbuilder.records import DATE, Document, Entity, entity_id
from kbbuilder.text.linking.discourse import Line, Spot
from kbbuilder.text.linking.quotations import Quotations

_YEAR_STEPS = {"that": 0, "same": 0, "following": 1, "next": 1, "previous": -1}
_FORWARD = frozenset({"schedule", "expect", "plan", "due", "set", "slate", "postpone"})
_REACH = 8
"""Tokens on each side of a date in which an offset is looked for."""
_UNIT = r"\b(?:(?:hour|day|night|week|fortnight|month|year|decade)s?|century|centuries|eve)"
_COUNTED_FROM = re.compile(rf"{_UNIT} (?:before|after|prior to)(?: the)?$")
_OFFSET_BEFORE = re.compile(
    rf"(?:{_UNIT} (?:ago|earlier|later|from|old)(?: ,)?(?: on| in)?(?: the)?"
    r"|\b(?:a|one) (?:week|year)(?: on)?|\beve of(?: the)?)$"
)
_OFFSET_AFTER = re.compile(
    rf"(?:, )?(?:(?!,)\S+ ){{1,4}}?{_UNIT} (?:ago|earlier|before|back)\b"
    r"|(?:week|fortnight)\b|of (?:that|the)\b|in the year\b"
)
_NUMBER_WORDS = frozenset({*CARDINALS, "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"})
_ROUGHLY = _NUMBER_WORDS | {"-", "–", "half", "than", "over", "nearly", "almost", "about", "around", "or", "to", "and"}
_PERIOD = re.compile(r"\b(?:1\d|20)\d0'?s\b|century|(?:year|decade)s ago|\bB\.?C")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d")


def date_entities(lines: Sequence[Line], document: Document) -> Iterator[tuple[Spot, Entity]]:
    """Once a text has turned to another year, the document's date no longer dates "4 March", until the text returns."""
    anchor, quotations = document.date or "", Quotations(document)
    in_another_year = any(year != anchor[:4] for year in _YEAR.findall(document.title or ""))
    year, year_line = "", -2
    for line in lines:
        spots = [(spot, absolute_date(spot.mention.text)) for spot in line.spots if spot.mention.kind == "date"]
        if stated := {value[:4] for _, value in spots if value}:
            in_another_year = stated != {anchor[:4]}
        in_another_year = in_another_year or _PERIOD.search(line.sentence.text) is not None
        for spot, value in spots:
            if value:
                year, year_line = value[:4], line.number
            elif (step := _years_on(spot)) is not None:
                if line.number - year_line <= 1 and (value := absolute_date(str(int(year) + step))):
                    year, year_line = value, line.number
            elif anchor and not _is_shifted(spot) and not quotations.hold(spot.mention.start):
                text = f"{spot.before} {spot.mention.text}" if spot.before in ("last", "next") else spot.mention.text
                if not in_another_year or (_is_deictic(text) and not _is_reported(spot, stated - {anchor[:4]})):
                    value = relative_date(text, anchor, _tense(spot))
            if value and not _COUNTED_FROM.search(_words_before(spot)):
                yield spot, Entity(entity_id(value, DATE), date_name(value), DATE, value=value)


def _words_before(spot: Spot) -> str:
    return " ".join(spot.line.lower[max(0, spot.mention.first - _REACH) : spot.mention.first])


def _is_shifted(spot: Spot) -> bool:
    """Whether the words beside a date without a year make it another: "a year ago on Monday", "every Monday"."""
    after = spot.line.lower[spot.mention.stop : spot.mention.stop + _REACH]
    if spot.before in ("every", "each", "that", "following", "previous") or not _NUMBER_WORDS.isdisjoint(after[:1]):
        return True
    if "ago" in words_of(spot.mention.text):
        return spot.before in _ROUGHLY
    return bool(_OFFSET_BEFORE.search(_words_before(spot)) or _OFFSET_AFTER.match(" ".join(after)))


def _is_reported(spot: Spot, other_years: set[str]) -> bool:
    """Whether it is in what was said in another year, as in: a letter of 1921 says that he died yesterday."""
    line, root = spot.line, spot.mention.root
    in_clause = any(line.sentence.deps[token] == "ccomp" for token in line.ancestors(root))
    return bool(other_years) and (in_clause or ":" in line.lower[:root])


def _years_on(spot: Spot) -> int | None:
    """How many years after the last one stated: 0 for "that year", 1 for "the following year"."""
    *rest, last = words_of(spot.mention.text)
    is_anaphoric = spot.mention.text.lower().startswith(("the ", "that "))
    return _YEAR_STEPS.get(" ".join(rest)) if last == "year" and is_anaphoric else None


def _is_deictic(text: str) -> bool:
    words = words_of(text)
    return words[-1].endswith("day") or not {"last", "this", "next", "ago", "tonight", "tomorrow"}.isdisjoint(words)


def _tense(spot: Spot) -> Tense:
    line = spot.line
    tags, lemmas = line.sentence.tags, line.sentence.lemmas
    if spot.before == "since":
        return "past"
    ancestors = list(line.ancestors(spot.mention.root))
    for token in ancestors:
        helpers = line.dependents(token, "aux", "auxpass")
        words = {line.word(helper) for helper in helpers}
        if words & {"will", "'ll", "’ll", "shall", "would"}:
            return "future"
        if lemmas[token] in _FORWARD and (
            spot.before in ("for", "until") or token != ancestors[min(1, len(ancestors) - 1)]
        ):
            return None if words & {"was", "were", "had"} and spot.before == "for" else "future"
        if tags[token] == "VBD" or words & {"was", "were", "had", "did", "has", "have"}:
            return "past"
        if tags[token] in ("VBZ", "VBP") or words & {"is", "are"}:
            return "future" if token != ancestors[0] and tags[ancestors[0]] == "VB" else None
    return "past" if any(tags[token] == "VBN" for token in ancestors) else None
