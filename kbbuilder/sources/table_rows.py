"""The tables inside a document, whose rows the text shows with their headers: "Company: Tarn; Founded: 1950".

A table whose headers are in doubt, or that lays out a page, keeps a paragraph for each cell.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kbbuilder.english.name_lexicon import COLUMN_WORDS
from kbbuilder.sources.characters import one_line

MAX_HEADER_CHARS = 60
MAX_CELL_CHARS = 500

_UNPUNCTUATED_END = re.compile(r"(?<=[\w)])(?=\0)")
_WORD = re.compile(r"[^\W\d_]+")


class Cell(NamedTuple):
    table: object
    row: int
    column: int
    is_header: bool = False
    """Whether the file says so."""
    rows: int = 1
    """How many it spans."""


class _Entry(NamedTuple):
    paragraph: int
    text: str
    is_header: bool


_Row = dict[int, _Entry]


def with_headers(paragraphs: Sequence[tuple[str, Cell | None]]) -> Iterator[tuple[int, str]]:
    """Each text that is to be shown, with the index of the paragraph in whose place it stands.

    >>> texts = ["Name", "Born", "Ida Brandt", "1950"]
    >>> list(with_headers([(text, Cell("table", *divmod(at, 2))) for at, text in enumerate(texts)]))
    [(2, 'Name: Ida Brandt; Born: 1950')]
    """
    for _, group in groupby(enumerate(paragraphs), lambda each: (cell := each[1][1]) and cell.table):
        run = list(group)
        rows = _rows([(at, text, cell) for at, (text, cell) in run if cell])
        yield from _as_records(rows) or ((at, text) for at, (text, _) in run)


def _rows(cells: Sequence[tuple[int, str, Cell]]) -> list[_Row]:
    rows: dict[int, _Row] = {}
    spanning: dict[int, tuple[int, _Entry]] = {}
    for cell, group in groupby(cells, lambda each: each[2]):
        parts = list(group)
        text = one_line(_UNPUNCTUATED_END.sub(",", "\0".join(text for _, text, _ in parts)).replace("\0", " "))
        if len(text) > MAX_CELL_CHARS:
            return []
        if cell.row not in rows:
            spanning = {column: each for column, each in spanning.items() if cell.row < each[0]}
            rows[cell.row] = {column: each._replace(paragraph=parts[0][0]) for column, (_, each) in spanning.items()}
        rows[cell.row][cell.column] = entry = _Entry(parts[0][0], text, cell.is_header)
        if cell.rows > 1:
            spanning[cell.column] = cell.row + cell.rows, entry
    return [dict(sorted(row.items())) for row in rows.values()]


def _as_records(rows: Sequence[_Row]) -> list[tuple[int, str]]:
    """Nothing if the table has no headers. A row of one cell is a title."""
    full = [row for row in rows if len(row) > 1]
    if len(full) < 2:
        return []
    pairs = [tuple(row.values()) for row in full]
    if all(len(pair) == 2 for pair in pairs) and _are_headers([pair[0] for pair in pairs]):
        values = [pair[1] for pair in pairs]
        if not values[0].is_header and not any(map(_is_column_name, values)):
            record = min(pairs[0]).paragraph, "; ".join(_field(*pair) for pair in pairs)
            return sorted([record, *(entry[:2] for row in rows if len(row) == 1 for entry in row.values())])
    if not _are_headers(list(full[0].values())):
        return []
    headers: _Row = {}
    records = []
    for row in rows:
        is_repeat = all(column in headers and headers[column].text == each.text for column, each in row.items())
        if len(row) > 1 and (row is full[0] or is_repeat or all(each.is_header for each in row.values())):
            headers |= row
        else:
            fields = (_field(headers.get(column) if len(row) > 1 else None, each) for column, each in row.items())
            records.append((min(row.values()).paragraph, "; ".join(fields)))
    return records if any(len(row) > 1 and not all(each.is_header for each in row.values()) for row in full[1:]) else []


def _field(header: _Entry | None, entry: _Entry) -> str:
    return f"{header.text.rstrip(':')[:MAX_HEADER_CHARS]}: {entry.text}" if header else entry.text


def _are_headers(entries: Sequence[_Entry]) -> bool:
    if any(len(each.text) > MAX_HEADER_CHARS for each in entries):
        return False
    return all(each.is_header for each in entries) or 2 * sum(map(_is_column_name, entries)) >= len(entries)


def _is_column_name(entry: _Entry) -> bool:
    words = _WORD.findall(entry.text.lower())
    return bool(words) and all(word in COLUMN_WORDS or word.removesuffix("s") in COLUMN_WORDS for word in words)
