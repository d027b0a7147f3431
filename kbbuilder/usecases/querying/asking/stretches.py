"""Cuts a document into passages, quickly enough to do it for every question. The cuts depend on the text alone."""

import re
import string
from collections.abc import Iterator

MAX_CHARS = 1200
_START = re.compile(r"\S")
_LAST_BREAKS = [
    re.compile(rf".*{end}(?=\s)", re.DOTALL) for end in (r"\S(?=[ \r]*\n[ \r]*\n)", r"[a-z0-9)%]{2}[.!?][\"”’]?", r"\S")
]
_SEPARATORS = (string.punctuation + string.whitespace).encode()
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))


def stretches(text: str) -> Iterator[tuple[int, int]]:
    """Each ends with a paragraph if one ends in its second half, or else with a sentence, or else with a word."""
    end = 0
    while first := _START.search(text, end):
        start, end = first.start(), first.start() + MAX_CHARS
        if end < len(text):
            breaks = (pattern.match(text, start + MAX_CHARS // 2, end + 1) for pattern in _LAST_BREAKS)
            end = next((found.end() for found in breaks if found), end)
        yield start, start + len(text[start:end].rstrip())


def searchable(text: str) -> bytes:
    """In lower case with a space before every word, so that `in` finds a word's start. Bytes translate far faster.

    >>> searchable("“Acme’s” (U.S.)")
    b' acme s us'
    """
    if not text.isascii():
        for mark in "“”‘’–—\xa0":
            text = text.replace(mark, " ")
    return b" ".join([b"", *text.lower().encode(errors="replace").translate(_TO_SPACES, b".").split()])
