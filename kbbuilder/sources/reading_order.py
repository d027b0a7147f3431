"""The lines of a PDF page in the order in which a person reads them: a column at a time, and a table cell by cell.

Most programs draw text in reading order, so that order is kept, except where lines stand side by side along a channel
of white space. If there is running prose on both sides, the channel is between columns, and otherwise it is in a table.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from kbbuilder.sources.list_items import BULLET
from kbbuilder.sources.page_numbers import ends_sentence, is_unfinished
from kbbuilder.sources.pdf_lines import WIDE_GAP, Line
from kbbuilder.sources.table_rows import Cell

Row = list[Line]

_NEW_COLUMN = 10
"""How far up the drawing must jump to have begun another column rather than another cell, in sizes of the text."""
_NEW_BAND = 6
_CELL_GAP = 2.5
_WRAP_STEP = 1.7
_HEADING_STEP = 3
_MOST_COLUMNS = 30
_SAMPLED_ROWS = 200


class _Band(NamedTuple):
    """Rows that a channel runs through."""

    end: int
    left: float
    right: float


def in_reading_order(page: Sequence[Line]) -> list[Line]:
    """Lines that are set aside come last."""
    sweeps: list[list[Line]] = []
    for line in page:
        if not line.is_aside:
            if not sweeps or sweeps[-1][-1].depth - line.depth > _NEW_COLUMN * line.size:
                sweeps.append([])
            sweeps[-1].append(line)
    asides = [line for line in page if line.is_aside]
    middle = min((sweep[0].depth for sweep in sweeps), default=0)
    return [
        *(line for line in asides if line.depth < middle),
        *(line for sweep in sweeps for line in _arranged(rows_of(sweep))),
        *(line for line in asides if line.depth >= middle),
    ]


def rows_of(lines: Sequence[Line]) -> list[Row]:
    """From the top, each from the left."""
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: line.depth):
        if not rows or line.depth - rows[-1][0].depth > 0.3 * min(line.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _arranged(rows: Sequence[Row], columns: int = 1) -> list[Line]:
    lines: list[Line] = []
    plain: list[Row] = []
    index = 0
    while index < len(rows):
        band = _band(rows, index) if columns < _MOST_COLUMNS else None
        if band is None:
            plain.append(rows[index])
            index += 1
            continue
        inside = list(rows[index : band.end])
        are_columns = all(_is_prose(_texts(side)) for side in _sides(inside, band))
        del inside[_length(inside, band, _HEADING_STEP if are_columns else _WRAP_STEP) :]
        index += len(inside)
        first = min((row[0] for row in inside), key=lambda line: line.left)
        while plain and _belongs_above(plain[-1], inside[0], band, None if are_columns else first):
            inside.insert(0, plain.pop())
        lines += _as_drawn(plain)
        left, right = _sides(inside, band)
        if are_columns:
            lines += _arranged(left, columns + 1) + _arranged(right, columns + 1)
        elif _are_line_numbers(left) and _is_prose(_texts(right)):
            lines += _arranged(right, columns + 1)
        else:
            lines += _table(inside)
        plain = []
    return lines + _as_drawn(plain)


def _band(rows: Sequence[Row], start: int) -> _Band | None:
    """The longest that begins at this row. The lines of two columns need not be level with each other."""
    opening = rows[start]
    if start + 1 < len(rows) and rows[start + 1][0].depth - opening[0].depth < opening[0].size:
        opening = sorted(opening + rows[start + 1], key=lambda line: line.left)
    gaps = [(one.right, other.left) for one, other in pairwise(opening[:_MOST_COLUMNS]) if one.right < other.left]
    bands = [band for left, right in gaps if _is_deliberate(rows, start, band := _followed(rows, start, left, right))]
    return max(bands, key=lambda band: band.end, default=None)


def _followed(rows: Sequence[Row], start: int, left: float, right: float) -> _Band:
    """A gap, followed down the page for as long as some of it stays white."""
    for index in range(start, len(rows)):
        size = rows[index][0].size
        if index > start and rows[index][0].depth - rows[index - 1][0].depth > _NEW_BAND * size:
            return _Band(index, left, right)
        crossing = [line for line in rows[index] if line.left < right and line.right > left]
        edges = [left, *(edge for line in crossing for edge in (line.left, line.right)), right]
        free = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
        if free[1] - free[0] < 0.2 * size:
            return _Band(index, left, right)
        left, right = free
    return _Band(len(rows), left, right)


def _is_deliberate(rows: Sequence[Row], start: int, band: _Band) -> bool:
    """Whether a channel is more than the wide spaces of justified lines that happen to fall under each other."""
    left, right = _sides(rows[start : band.end], band)
    support = min(len(left), len(right))
    if support < 2 or band.right - band.left > _CELL_GAP * left[0][0].size:
        return support >= 2
    flanks = [row[-1] for row in left] + [row[0] for row in right]
    return not _are_loose_words(flanks) and (support > 2 or abs(right[0][0].left - right[1][0].left) < 0.5)


def _are_loose_words(lines: Sequence[Line]) -> bool:
    """Whether these are the words of justified text, whose spaces are all wide."""
    words = [line.text for line in lines if " " not in line.text]
    return len(words) > 0.6 * len(lines) and any(word.islower() and word.strip(",.;").isalpha() for word in words)


def _sides(rows: Sequence[Row], band: _Band) -> tuple[list[Row], list[Row]]:
    middle = (band.left + band.right) / 2
    left = [[line for line in row if line.left < middle] for row in rows]
    right = [[line for line in row if line.left >= middle] for row in rows]
    return list(filter(None, left)), list(filter(None, right))


def _length(rows: Sequence[Row], band: _Band, step: float) -> int:
    """Short lines that follow a band after a greater step, with nothing beside them, are not in it."""
    last = max(index for index, row in enumerate(rows) if len(row) > 1 or row[0].left > band.left)
    for index in range(last + 1, len(rows)):
        if rows[index][0].depth - rows[index - 1][0].depth > step * rows[index][0].size:
            return index
    return len(rows)


def _belongs_above(row: Row, below: Row, band: _Band, first_cell: Line | None) -> bool:
    """Whether a row with no channel is the top of a column, or of a cell that starts higher than the others."""
    middle, step = (band.left + band.right) / 2, (below[0].depth - row[0].depth) / row[0].size
    if first_cell is None:
        return step < _HEADING_STEP and not any(line.left < middle < line.right for line in row)
    return step < _WRAP_STEP and row[0].left > first_cell.right


def _texts(rows: Sequence[Row]) -> list[str]:
    return [" ".join(line.text for line in row) for row in rows]


def _is_prose(texts: Sequence[str]) -> bool:
    """Whether sentences run on from line to line."""
    if len(texts) < 2 or median(len(text.split()) for text in texts) < 3:
        return False
    starts = sum(not ends_sentence(one) and other[0].islower() for one, other in pairwise(texts))
    runs_on = sum(is_unfinished(one) or other[0].islower() for one, other in pairwise(texts))
    has_sentences = any(ends_sentence(text) or ". " in text for text in texts)
    return runs_on >= 0.4 * (len(texts) - 1) if has_sentences else starts > 0.5 * (len(texts) - 1)


def _are_line_numbers(rows: Sequence[Row]) -> bool:
    numbers = [int(text) if text.isdecimal() and len(text) < 6 else -1 for text in _texts(rows)]
    return len(numbers) > 5 and all(other == one + 1 for one, other in pairwise(numbers))


def _as_drawn(rows: Sequence[Row]) -> list[Line]:
    """Rows with no channel. Labels that share a row with something far from them are like cells."""
    lines = []
    for row in rows:
        widest = 4 * _CELL_GAP if _are_loose_words(row) else _CELL_GAP
        runs = [[row[0]]]
        for last, line in pairwise(row):
            if line.left - last.right > line.size * (widest if line.order == last.order + 1 else WIDE_GAP):
                runs.append([])
            runs[-1].append(line)
        is_cut = any(other[0].order == one[-1].order + 1 for one, other in pairwise(runs))
        for line in map(_merged, runs):
            lines.append(line._replace(is_cell=True) if is_cut and len(line.text.split()) < 6 else line)
    return sorted(lines, key=lambda line: line.order)


def _merged(run: Sequence[Line]) -> Line:
    if len(run) == 1:
        return run[0]
    main, text = max(run, key=lambda line: len(line.text)), " ".join(line.text for line in run)
    first = run[0]
    return main._replace(
        text=text, left=first.left, right=run[-1].right, order=first.order, opens_note=first.opens_note
    )


def _table(rows: Sequence[Row]) -> Iterator[Line]:
    """A line for each cell, row by row. A column of prose keeps its lines, since it may flow on past the table."""
    borders = _borders(rows)
    columns: defaultdict[int, list[Line]] = defaultdict(list)
    for row in rows:
        for number, run in groupby(row, lambda line: bisect(borders, line.left)):
            columns[number].append(_merged(list(run)))
    drawn = sorted((line.order, number) for number, lines in columns.items() for line in lines)
    # Where each cell is drawn whole, the order tells a cell's second line from the cell under it.
    is_by_cell = any(other < one for (_, one), (_, other) in pairwise(drawn))
    following = {one: other for (one, _), (other, _) in pairwise(drawn)} if is_by_cell else {}
    cells: list[tuple[float, int, list[Line]]] = []
    for number, lines in columns.items():
        is_prose = _is_prose([line.text for line in lines])
        edge = max(line.right for line in lines)
        if number + 1 in columns:
            edge = max(edge, min(line.left for line in columns[number + 1]) - 1.5 * lines[0].size)
        stacks = [[lines[0]]]
        for last, line in pairwise(lines):
            if not _continues(last, line, following.get(last.order) == line.order, is_prose):
                stacks.append([])
            stacks[-1].append(line)
        cells += [(stack[-1].depth, number, stack if is_prose else [_cell(stack, edge)]) for stack in stacks]
    # Cells that share any height are of one row, whether they are aligned at its top, middle or bottom.
    placed, row_number, bottom = [], 0, float("-inf")
    for end, number, lines in sorted(cells, key=lambda cell: cell[2][0].depth):
        row_number += lines[0].depth > bottom + 0.5 * lines[0].size
        bottom = max(bottom, end)
        placed.append((row_number, number, lines))
    table = object()
    for row_number, number, lines in sorted(placed, key=lambda cell: cell[:2]):
        yield from (line._replace(cell=Cell(table, row_number, number)) if line.is_cell else line for line in lines)


def _borders(rows: Sequence[Row]) -> list[float]:
    """The places between cells: gaps in any row that fewer rows cross than have text on both sides."""
    sample = rows[:: 1 + len(rows) // _SAMPLED_ROWS]
    starts = {round(line.left - 0.6) for row in rows for line in row if line is not row[0] or len(row) == 1}

    def is_border(x: float) -> bool:
        crossed = sum(any(line.left < x < line.right for line in row) for row in sample)
        flanked = sum(
            row[0].right <= x <= row[-1].left for row in sample if not any(line.left < x < line.right for line in row)
        )
        return crossed <= flanked

    borders: list[float] = []
    for x in filter(is_border, sorted(starts)):
        # Text that is centred or set to the right starts at many places in one column.
        if not borders or any(borders[-1] < line.left and line.right <= x for row in sample for line in row):
            borders.append(x)
    return borders


def _continues(last: Line, line: Line, is_drawn_next: bool, is_prose: bool) -> bool:
    """Whether a line is in the same cell as the one above it."""
    if line.depth - last.depth > _WRAP_STEP * line.size or not last.matches_size(line) or BULLET.match(line.text):
        return False
    if is_drawn_next or last.text.endswith((",", "&")) or (last.text[-1] == "-" and len(last.text) > 2):
        return True
    if last.ends_sentence:
        return False
    if line.text[0].islower():
        return is_prose or (" " in last.text and not last.text.islower())
    # A short word in small letters, such as "of" or "and", seldom ends a cell.
    ending = last.text.split()[-1]
    return (is_prose and is_unfinished(last.text)) or (" " in last.text and ending.islower() and len(ending) < 4)


def _cell(lines: Sequence[Line], edge: float) -> Line:
    """A line break stays where the next word would have fitted, since then the writer made it."""
    text = lines[0].text + "".join(
        ("\n" if last.text[-1] == "-" or last.right + line.first_word_width < edge - line.size else " ") + line.text
        for last, line in pairwise(lines)
    )
    return lines[0]._replace(text=text, is_cell=True)
