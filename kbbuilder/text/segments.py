"""Cutting a passage into the pieces that the parser reads.

Where a sentence plainly ends we cut, so that a sentence gets the same parse wherever it stands and however its
paragraph was laid out. Where it may end ("Acme Inc. Shares fell") the parser decides. Nowhere else can it split.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from kbbuilder.english.lexicon import ABBREVIATIONS, HONORIFICS, OPENERS
from kbbuilder.records.wording import word_set
from kbbuilder.text.view import Ranges

MAX_SENTENCE_CHARS = 20_000
"""A longer run of text with no sentence end is cut at a space, which bounds the parser's memory."""
MAX_ASIDE_CHARS = 150

_STOP = re.compile(r"""([.!?…。])["')\]»]{0,3} (?=["'(\[«]{0,3}(\w{1,30})(\.?))""")
_LAST_WORD = re.compile(r"(?:\w')?[\w.]*$")
_INITIALS = re.compile(r"(?:\w{1,3}\.)+\w{1,2}|[^\W\d]|[A-Z][bcdfghjklmnpqrstvwxz]{1,3}")
_BEFORE_NAMES = (HONORIFICS & ABBREVIATIONS) | word_set("v vs e.g i.e cf mt ft c ca b d r fl lit feat a.k.a")


class Segment(NamedTuple):
    start: int
    end: int
    doubts: list[int]
    """The offsets at which the parser may start another sentence."""


def segments(text: str, unbroken: Ranges) -> Iterator[Segment]:
    """The segments of a reading view. No sentence ends inside an `unbroken` range."""
    start, doubts = 0, list[int]()
    for found in _STOP.finditer(text):
        if unbroken.touching(found.end() - 1, found.end()):
            continue
        ends = _ends_sentence(text, found)
        if ends:
            yield from _bounded(text, Segment(start, found.end() - 1, doubts), unbroken)
            start, doubts = found.end(), []
        elif ends is None:
            doubts.append(found.end())
    yield from _bounded(text, Segment(start, len(text), doubts), unbroken)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool | None:
    """None when the punctuation alone cannot tell."""
    mark, following, dotted = stop.groups()
    at = stop.start()
    word = found[0] if (found := _LAST_WORD.search(text[max(0, at - 20) : at])) else ""
    opener = following in OPENERS and not dotted
    if _in_brackets(text, stop.end()):
        return False
    if mark in "!?…" or word.endswith("."):
        return opener or (None if following[0].isupper() else False)
    if word.lower() in _BEFORE_NAMES and not (len(word) == 1 and word.isupper()):
        return False
    if word.lower() in ABBREVIATIONS or _INITIALS.fullmatch(word):
        before_name = len(word) == 1 or word == "St"
        return opener or (None if following[0].isupper() and not before_name else False)
    return None if following.islower() else True


def _in_brackets(text: str, at: int) -> bool:
    before, after = text[max(0, at - MAX_ASIDE_CHARS) : at], text[at : at + MAX_ASIDE_CHARS]
    return before.rfind("(") > before.rfind(")") and ")" in after.partition("(")[0]


def _bounded(text: str, segment: Segment, unbroken: Ranges) -> Iterator[Segment]:
    start, end, doubts = segment
    while start < end:
        stop = end
        if end - start > MAX_SENTENCE_CHARS:
            limit = start + MAX_SENTENCE_CHARS
            spaces = (at for at in range(limit, limit - 1000, -1) if text[at] == " ")
            stop = next((at for at in spaces if not unbroken.touching(at, at + 1)), limit)
        piece = text[start:stop]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            yield Segment(start, start + len(stripped), doubts[bisect_right(doubts, start) : bisect_left(doubts, stop)])
        start = stop
