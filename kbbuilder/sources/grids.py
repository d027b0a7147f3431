"""CSV and xlsx as tables. The header may lie under titles and export details, or be missing.

Callers pass the keys of the columns they want, which mark the header and, through it, the separator.
"""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.sources.characters import lines_of, one_line
from kbbuilder.sources.files import MAX_FILE_BYTES, broken, check_office_file
from kbbuilder.sources.tables import Row, Rows, Table, check_count, key

MAX_COLUMNS = 20_000
MAX_WORKBOOK_ROWS = 1_100_000
"""A little more than a sheet can have. A workbook is too slow to parse for each pass, so its cells are kept."""
_OPENING_ROWS = 30
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


class _Line(NamedTuple):
    place: str
    values: Sequence[object]
    """Without the empty ones at the end."""
    fault: str | None = None


def csv_table(text: str, wanted: Collection[str]) -> Table:
    check_count(text.count("\n"), "lines")
    csv.field_size_limit(MAX_FILE_BYTES)
    separators = ",;\t|"
    if declared := _SEPARATOR_LINE.match(text):
        separators, text = declared[1], text[declared.end() - 1 :]
    dialects: list[dict[str, Any]] = [{"delimiter": separator} for separator in separators]
    dialect = max(dialects, key=lambda dialect: _fit(_csv_lines(text, dialect), wanted))
    opening = list(islice(_csv_lines(text, dialect), _OPENING_ROWS))
    if (header := _header(opening, wanted)) is not None:
        # Spaces after separators are layout if the header has them, and otherwise part of the text.
        dialect["skipinitialspace"] = any(str(name).startswith(" ") for name in opening[header].values[1:])
    table = _table(partial(_csv_lines, text, dialect), wanted)
    if dialect["delimiter"] == "\t" and any(row.fault for row in table.rows):
        # Most programs that write tabs take a quotation mark for an ordinary character.
        unquoted = _table(partial(_csv_lines, text, dialect | {"quoting": csv.QUOTE_NONE}), wanted)
        if not any(row.fault for row in unquoted.rows):
            return unquoted
    return table


def xlsx_tables(data: bytes, wanted: Collection[str]) -> list[Table]:
    """A table for each visible sheet that is not empty."""
    import openpyxl

    with broken("an xlsx workbook"), warnings.catch_warnings(action="ignore"):
        check_office_file(data)
        _check_cell_count(data)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        tables = [_table(list(_sheet_lines(sheet)).__iter__, wanted, sheet.title) for sheet in sheets]
    return [table for table in tables if table.columns]


def _check_cell_count(data: bytes) -> None:
    """Counts tags in the raw XML, which is a hundred times quicker than parsing it."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    tags: Counter[bytes] = Counter()
    for member in archive.infolist():
        if member.filename.endswith(".xml") and re.search("worksheets/|sharedStrings", member.filename):
            with archive.open(member) as stream:
                while chunk := stream.read(1 << 20):
                    tags.update(re.findall(rb"<(?:\w+:)?(c|si|row)[ >/]", chunk))
                    check_count(max(tags[b"c"], tags[b"si"]), "cells")
                    if tags[b"row"] > MAX_WORKBOOK_ROWS:
                        raise InputError(f"it has more than the limit of {MAX_WORKBOOK_ROWS:,} rows; split it")


def _sheet_lines(sheet: Any) -> Iterator[_Line]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs declare too few rows, and the rest would go unread.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [None if cell.data_type == "e" else cell.value for cell in cells]
        if values := _trimmed([unescape(value) if isinstance(value, str) else value for value in values]):
            yield _Line(f"sheet {sheet.title!r}, row {number}", values)


def _csv_lines(text: str, dialect: dict[str, Any]) -> Iterator[_Line]:
    reader = csv.reader(lines_of(text), strict=True, **dialect)
    while True:
        first = reader.line_num + 1
        try:
            if len(cells := next(reader)) > MAX_COLUMNS:
                yield _Line(f"line {first}", (), f"it has more than the limit of {MAX_COLUMNS:,} values")
            elif values := _trimmed(list(cells)):
                yield _Line(f"line {first}", values)
        except StopIteration:
            return
        except csv.Error:
            place = f"line {first}" if first == reader.line_num else f"lines {first}-{reader.line_num}"
            yield _Line(place, (), "a quotation mark is not closed, or one inside a quoted value is not doubled")


def _trimmed(values: list[object]) -> list[object]:
    while values and (values[-1] is None or not str(values[-1]).strip()):
        values.pop()
    return values


def _fit(lines: Iterator[_Line], wanted: Collection[str]) -> tuple[bool, bool, float, int]:
    """How much the opening lines look like a table."""
    opening = list(islice(lines, _OPENING_ROWS))
    if not opening:
        return False, False, 0, 0
    header = _header(opening, wanted)
    first, *rest = opening[header or 0 :]
    width = len(first.values)
    even = sum(len(line.values) == width for line in rest) / max(len(rest), 1)
    return header is not None and _names(first, wanted) > 0, header is not None and width > 1, even, width


def _header(opening: list[_Line], wanted: Collection[str]) -> int | None:
    if not opening:
        return None
    names = [_names(line, wanted) for line in opening]
    if max(names):
        best = names.index(max(names))
        # A row of group names has gaps, and may use one of the same words as the header under it.
        under = best + 1 < len(opening) and names[best + 1] == names[best]
        return best + 1 if under and _is_fuller_header(opening[best + 1], opening[best]) else best
    width = Counter(len(line.values) for line in reversed(opening)).most_common(1)[0][0]
    first = next(index for index, line in enumerate(opening) if len(line.values) >= width)
    return None if any(_is_data(value) for value in opening[first].values) else first


def _is_fuller_header(line: _Line, above: _Line) -> bool:
    names, groups = ([text for value in row.values if (text := str(value or "").strip())] for row in (line, above))
    return len(names) > len(groups) and not any(name[0].isdigit() for name in names)


def _names(line: _Line, wanted: Collection[str]) -> int:
    """How many of the wanted columns a line names."""
    if any(_is_data(value) and key(str(value)[:200]) not in wanted for value in line.values):
        return 0
    return len({key(value) for value in line.values if isinstance(value, str)}.intersection(wanted))


def _is_data(value: object) -> bool:
    """Whether a cell is a sentence or more, and so no column's name."""
    text = str(value).rstrip(" \"”'")
    return len(text) > 150 or (text.count(" ") >= 2 and text.endswith((".", "!")))


def _table(lines: Callable[[], Iterator[_Line]], wanted: Collection[str], sheet: str | None = None) -> Table:
    opening = list(islice(lines(), _OPENING_ROWS))
    header = _header(opening, wanted)
    width = max((len(line.values) for line in opening), default=0)
    names: Sequence[object] = [None] * width if header is None else opening[header].values
    columns: dict[str, str] = {}
    for number, written in enumerate(names, 1):
        name = one_line(str(written or "")) or f"column {number}"
        while key(name) in columns:
            name += f" {number}"
        columns[key(name)] = name

    def rows() -> Iterator[Row]:
        for place, values, fault in islice(lines(), 0 if header is None else header + 1, None):
            if values == names:  # The header again, where files were joined.
                continue
            if len(values) > len(names) and sheet is None:
                fault = (
                    f"it has {len(values)} values for {len(names)} columns; quote any value that holds the separator"
                )
            yield Row(place, {} if fault else dict(zip(columns, values, strict=False)), fault)

    return Table(columns, Rows(rows), sheet)
