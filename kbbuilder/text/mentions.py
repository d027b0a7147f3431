"""A sentence's mentions. Each kind takes the tokens that the kinds before it left free."""

from collections.abc import Iterable, Iterator, Sequence

from kbbuilder.records import CONCEPT, DATE, ROLE, UNKNOWN, MentionKind
from kbbuilder.text.concepts import with_concepts
from kbbuilder.text.dates import bare_dates, dates
from kbbuilder.text.iob import Chunk
from kbbuilder.text.names import NUMBERS, names
from kbbuilder.text.roles import roles
from kbbuilder.text.tokens import Span, Tokens

_PRONOUNS = dict.fromkeys(("he", "him", "his", "she", "her", "i", "me", "my"), "PERSON") | dict.fromkeys(
    ("it", "its", "they", "them", "their", "we", "us", "our"), UNKNOWN
)
_KINDS: dict[str, MentionKind] = {DATE: "date", ROLE: "role", CONCEPT: "concept"}
_DATED_NAMES = ("FAC", "EVENT", "WORK_OF_ART", "LAW", "ORG")


def find_mentions(tokens: Tokens, given: Sequence[Span], *, find_names: bool, find_concepts: bool) -> list[Span]:
    """All the mentions, in reading order. Only a concept may overlap another."""
    free = [True] * len(tokens)
    spans = _claim(free, (_typed(tokens, span) for span in given))
    if find_names:
        learned = (chunk for chunk in tokens.learned if chunk.type not in NUMBERS)
        spans += _claim(free, (_typed(tokens, Span(*chunk)) for chunk in learned))
    spans += _claim(free, (date for date in dates(tokens) if not (find_names and _is_in_name(tokens, date))))
    spans += _claim(free, (date for date in bare_dates(tokens) if not (find_names and _is_in_name(tokens, date))))
    unclaimed = free.copy()
    found = _claim(free, names(tokens, free)) if find_names else []
    others = _claim(free, _pronouns(tokens)) + _claim(free, roles(tokens, free))
    if find_concepts:
        for span in others:
            unclaimed[span.first : span.stop] = [False] * (span.stop - span.first)
        found = with_concepts(tokens, found, unclaimed)
    return sorted(spans + found + others)


def _claim(free: list[bool], spans: Iterable[Span]) -> list[Span]:
    claimed = []
    for span in spans:
        if span.first < span.stop and all(free[span.first : span.stop]):
            free[span.first : span.stop] = [False] * (span.stop - span.first)
            claimed.append(span)
    return claimed


def _pronouns(tokens: Tokens) -> Iterator[Span]:
    for index, tag in enumerate(tokens.tags):
        if tag.startswith("PRP") and tokens.keys[index] in _PRONOUNS and tokens.words[index] not in ("US", "IT", "i"):
            yield Span(index, index + 1, _PRONOUNS[tokens.keys[index]], "pronoun")


def _is_in_name(tokens: Tokens, date: Span) -> bool:
    """Whether a date is part of a name: "USA Today", "Windows 2000", "Theresa May", "the 2022 World Cup"."""
    for first, stop, kind in tokens.chunks:
        if first <= date.first and date.stop <= stop and kind not in NUMBERS:
            before = date.first > first and tokens.is_capital(date.first - 1)
            after = date.stop < stop and tokens.is_capital(date.stop)
            if date.stop - date.first > 1:
                return after and kind in _DATED_NAMES
            if tokens.is_capital(date.first):
                return before or after
            return (before or after) and kind != "PERSON" and kind != "GPE"
    return False


def _typed(tokens: Tokens, span: Span) -> Span:
    """Complete a given mention: its kind and, if it has none, the type that the pipeline suggests."""
    first, stop = span.first, span.stop
    root = tokens.root(first, stop)
    if stop - first == 1 and tokens.tags[first].startswith("PRP"):
        return Span(first, stop, span.type or _PRONOUNS.get(tokens.keys[first], UNKNOWN), "pronoun")
    kind = span.type
    if not kind:
        found: list[Span | Chunk] = [
            *(date for date in (*dates(tokens), *bare_dates(tokens)) if date.stop - date.first >= stop - first - 1),
            *(chunk for chunk in (*tokens.learned, *tokens.chunks) if chunk.type not in NUMBERS),
        ]
        proper = tokens.tags[root].startswith("NNP") or (root > 0 and tokens.is_capital(root))
        kind = next((each.type for each in found if each.first <= root < each.stop), UNKNOWN if proper else CONCEPT)
    return Span(first, stop, kind, _KINDS.get(kind, "name"))
