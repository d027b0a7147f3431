"""A document's lines, with the margin of each: the ">" marks that quote it, and its indent."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from kbbuilder.records import Document

BREAKS = "\n\r\f\v\x85\u2028\u2029"
QUOTE_MARKS = r"(?:[ \t]*+>(?![\d=]))++"
"""As mail programs put them before a line, to any depth. In ">50%" the sign is a comparison."""
BULLET = re.compile(r"(?:[-*+–]\s|[•◦▪■●○‣·❏►✓█]+|\(?\d{1,2}[.)]\s(?=[A-Z])|\(?(?:[a-z]|[ivx]{2,4})\)\s(?=[A-Z]))\s*")
"""What opens an item of a list wherever it starts a line."""
MARKER = re.compile(
    rf"{BULLET.pattern}|(?:\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)]|\(?[A-Z]\)|(?:\d\d?\.)+\d\d?\.?(?= [A-Z]))\s+"
)
"""What opens an item at the start of a paragraph. Within one it could be a number or an abbreviation."""

_LINE = re.compile(rf"(?<![^{BREAKS}])\ufeff?+({QUOTE_MARKS} ?)?+((?:[^\S{BREAKS}]|\ufeff)*+)(\S(?:[^{BREAKS}]*\S)?)")
_HEADER = re.compile(r"(?:^|; )((?:[^:;()]|\([^:;()]{0,40}\)){1,60}): ")
_BREAK = re.compile(rf"\r\n|[{BREAKS}]")


class Line(NamedTuple):
    """A line without its margin, or several that make one paragraph."""

    start: int
    end: int
    text: str
    quoting: int
    """How many ">" marks stand before it."""
    indent: int


def headers(text: str) -> list[tuple[int, int]]:
    """Where the headers are, if the text is a row of a table as `sources` writes one.

    >>> headers("Name: Tarn; Seat: Leith"), headers("Ida Brandt: Yes; we did.")
    ([(0, 4), (12, 16)], [])
    """
    found = [each.span(1) for each in _HEADER.finditer(text)] if "; " in text else []
    return found if len(found) > 1 else []


def blocks(document: Document) -> Iterator[list[Line]]:
    """Runs of lines with no blank line between them. A page break does not end a run."""
    block: list[Line] = []
    for found in _LINE.finditer(document.text):
        line = Line(*found.span(3), found[3], (found[1] or "").count(">"), len(found[2].expandtabs(4)))
        if block and len(_BREAK.findall(document.text, block[-1].end, line.start)) > 1:
            page = bisect_left(document.pages, block[-1].end)
            if page == len(document.pages) or document.pages[page] > line.start:
                yield block
                block = []
        block.append(line)
    if block:
        yield block
