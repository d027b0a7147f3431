"""Reads the text of a pattern. docs/relations.md describes the syntax; nothing here needs a parser."""

import re
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from kbbuilder.errors import ConfigError

MAX_WORDINGS = 200
DEFAULT_PRECISION = 0.92
"""About how often the built-in patterns are right, on labelled text."""

_PRECISION = re.compile(r"\s@\s*(-?[\d.]+%?)\s*$")
_PIECE = re.compile(r"\[[^\[\]]*\]|[^\[\]]+|[\[\]]")
_WORD = r"\w+(?:[-.]\w+)*(?:\.(?!\.))?"
_SINGLE_WORDS = re.compile(rf"\[{_WORD}(?:\|{_WORD})*\]")
_TERM = re.compile(rf"\{{[^{{}}]*\}}|\[[^\]]*\]|\.\.\.|…|['’]s\b|{_WORD}|\S")
_SLOT = re.compile(r"\{(?:(head|tail)(?::([\w|]+))?|([A-Z][A-Z_|]*))\}")
_LINK = re.compile(rf"<(\[[\w|-]+\]|{_WORD})|(\[[\w|-]+\]|{_WORD})>")


@dataclass(frozen=True)
class Term:
    """One place in a pattern: a mention, a choice of words, or a gap."""

    words: tuple[str, ...] = ()
    slot: str | None = None
    """"head", "tail", or "other" for a mention that is no argument."""
    types: tuple[str, ...] = ()
    spaced: bool = True
    """Whether white space comes before it."""

    @property
    def is_gap(self) -> bool:
        return not self.words and not self.slot


@dataclass(frozen=True)
class Wording:
    """A pattern with its choices between phrases made. Choices between single words stay open."""

    terms: tuple[Term, ...]
    links: tuple[tuple[tuple[str, ...], bool], ...] = ()
    """In an explicit path, the labels between each term and the next, and whether the first term governs."""
    precision: float = DEFAULT_PRECISION


def wordings(relation: str, pattern: str) -> list[Wording]:
    """
    >>> [len(wording.terms) for wording in wordings("supplies", "{head} [sells|ships] [parts|] to {tail}")]
    [5, 4]
    """
    try:
        body, precision = _split_precision(pattern)
        parts = body.split()
        is_path = len(parts) > 2 and _LINK.fullmatch(parts[1])
        found = [_path(parts)] if is_path else [_phrase(text) for text in _expand(body)]
        return [replace(wording, precision=precision) for wording in found]
    except ValueError as error:
        raise ConfigError(f"relations.{relation}.patterns: {pattern!r} {error}") from error


def _split_precision(pattern: str) -> tuple[str, float]:
    if not (found := _PRECISION.search(pattern)):
        return pattern, DEFAULT_PRECISION
    if not re.fullmatch(r"0?\.0*[1-9]\d*", found[1]):
        raise ValueError("must end in how often it is right, above 0 and below 1, as in '@0.6'")
    return pattern[: found.start()], float(found[1])


def _expand(pattern: str) -> list[str]:
    choices = []
    for piece in _PIECE.findall(pattern):
        if piece in "[]":
            raise ValueError("has an unmatched or nested square bracket; write choices as [unit|division]")
        is_open = piece.startswith("[") and not _SINGLE_WORDS.fullmatch(piece)
        if is_open and re.search(r"\{(head|tail)\b", piece):
            raise ValueError("has {head} or {tail} inside square brackets; write two patterns")
        choices.append(piece[1:-1].split("|") if is_open else [piece])
    if prod(map(len, choices)) > MAX_WORDINGS:
        raise ValueError(f"has more than {MAX_WORDINGS} wordings; split it, or drop words that may be left out")
    return ["".join(pieces).strip() for pieces in product(*choices)]


def _phrase(text: str) -> Wording:
    terms = [_term(found[0], text[found.start() - 1 : found.start()].isspace()) for found in _TERM.finditer(text)]
    if terms[-1].words == (".",):
        terms.pop()
    if terms[0].is_gap or terms[-1].is_gap:
        raise ValueError("starts or ends with a gap, which adds nothing; remove it")
    return Wording(tuple(terms))


def _term(text: str, spaced: bool = True) -> Term:
    if slot := _SLOT.fullmatch(text):
        types = (slot[2] or slot[3] or "").upper().split("|")
        return Term(slot=slot[1] or "other", types=tuple(filter(None, types)), spaced=spaced)
    if text[0] in "{}":
        raise ValueError(f"has {text!r}, which is no slot; use {{head}}, {{tail}}, {{tail:ORG}} or a type, {{DATE}}")
    if text in ("...", "…"):
        return Term(spaced=spaced)
    return Term(words=_choices(text), spaced=spaced)


def _choices(text: str) -> tuple[str, ...]:
    return tuple(text[1:-1].split("|")) if text.startswith("[") else (text,)


def _path(parts: list[str]) -> Wording:
    terms = tuple(map(_term, parts[::2]))
    links = [link for part in parts[1::2] if (link := _LINK.fullmatch(part))]
    if len(links) != len(terms) - 1 or len(parts) % 2 == 0 or any(term.is_gap for term in terms):
        raise ValueError("must alternate words and links, as in '{tail} <subj buy obj> {head}'")
    return Wording(terms, tuple((_choices(link[1] or link[2]), bool(link[2])) for link in links))
