"""The glyphs of a PDF page as lines with positions, without struck-out text and footnote marks.

A line ends at any gap that is wider than a space, since only the lines around it show whether it is between words,
cells or columns.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median_low
from typing import Any, NamedTuple

from kbbuilder.sources.characters import one_line
from kbbuilder.sources.list_items import MARKER
from kbbuilder.sources.page_numbers import ends_sentence
from kbbuilder.sources.pdf_glyphs import Glyph, TextLayer
from kbbuilder.sources.pdf_graphics import Graphics, Upright
from kbbuilder.sources.superscripts import written_out
from kbbuilder.sources.table_rows import Cell

WIDE_GAP = 0.7
"""As a multiple of the size of the text, like every length here that is not in points."""
_SAME_SIZE = 1.07
# pdfium writes either of two marks for a hyphen that ends a line.
_HYPHENS = re.compile("[\x02\ufffe]|\xad$")


class Line(NamedTuple):
    """Lengths are in points."""

    text: str
    page: int
    left: float
    right: float
    depth: float
    """Of the baseline, from the top of the page."""
    page_height: float
    size: float
    order: int
    """In which the page draws its lines."""
    is_aside: bool = False
    """Whether it lies outside the flow of the text, as a watermark does."""
    is_cell: bool = False
    opens_note: bool = False
    """Whether it starts with a footnote mark."""
    closes_up: bool = False
    """Whether something was taken out above it, so that the gap there is no gap between paragraphs."""
    cell: Cell | None = None
    """Its place, if it is in a table whose rows and columns are clear."""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def first_word_width(self) -> float:
        """Roughly, with a space."""
        return self.width * (len(self.text.split(None, 1)[0]) + 1) / len(self.text)

    @property
    def ends_sentence(self) -> bool:
        return ends_sentence(self.text)

    def is_within(self, margin: float) -> bool:
        return min(self.depth, self.page_height - self.depth) < margin * self.page_height

    def is_smaller(self, size: float) -> bool:
        return self.size * _SAME_SIZE < size

    def matches_size(self, other: "Line") -> bool:
        return not self.is_smaller(other.size) and not other.is_smaller(self.size)

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


def page_lines(layer: Any, graphics: Graphics, page: int, box: tuple[float, float, float, float]) -> list[Line]:
    """In the order in which the page draws them."""
    rows = list(_rows(TextLayer(layer, graphics).glyphs()))
    turns: Counter[complex] = Counter()
    for row in rows:
        turns[row[0].turn] += len(row)
    usual = max(turns, key=turns.__getitem__, default=1)
    lines: list[Line] = []
    closes_up = False
    for row in rows:
        turn = row[0].turn
        upright = graphics.upright(turn)
        bottom, top = sorted((complex(*corner) * turn).imag for corner in (box[:2], box[2:]))
        for glyphs in _pieces(row, upright):
            sizes = sorted(glyph.size for glyph in glyphs for _ in glyph.text)
            size = sizes[len(sizes) * 2 // 3]
            baseline = median_low(glyph.baseline for glyph in glyphs if glyph.size >= size)
            text = _text(glyphs, baseline, size, upright.strikes(row[0].left, row[-1].right, baseline, size))
            if not text:
                closes_up = True
                continue
            left, right = min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)
            if glyphs[0] is row[0] and (bullet := upright.bullet_before(left, baseline, size)) is not None:
                text, left = f"• {text}", bullet
            is_aside = abs(turn - usual) > 0.1
            opens_note = glyphs[0] is row[0] and _is_raised(glyphs[0], baseline, size)
            place = left, right, top - baseline, top - bottom
            lines.append(Line(text, page, *place, size, len(lines), is_aside, False, opens_note, closes_up))
            closes_up = False
    return lines


def _rows(glyphs: Iterator[Glyph]) -> Iterator[list[Glyph]]:
    """Runs of glyphs that are drawn along one line. A drop capital takes the place of an ordinary one."""
    row: list[Glyph] = []
    for glyph in glyphs:
        if row:
            last = row[-1]
            size = max(last.size, glyph.size)
            if (
                len(row) == len(last.text) == 1
                and last.text.isupper()
                and last.size > 1.8 * glyph.size
                and _is_beside(last, glyph)
            ):
                row = [glyph._replace(text=last.text, left=last.left, right=glyph.left)]
                glyph = glyph._replace(space=None)
            elif (
                abs(glyph.turn - last.turn) > 0.1
                or abs(glyph.baseline - last.baseline) > 0.65 * size
                or glyph.right < last.left - 2 * size
            ):
                yield row
                row = []
        row.append(glyph)
    if row:
        yield row


def _is_beside(capital: Glyph, glyph: Glyph) -> bool:
    return abs(glyph.left - capital.right) < glyph.size and 0 <= glyph.baseline - capital.baseline < capital.size


def _pieces(row: Sequence[Glyph], upright: Upright) -> Iterator[Sequence[Glyph]]:
    """A row, cut at wide gaps and at the borders of cells. The marker of a list item or note stays with its text."""
    start = 0
    for index in range(1, len(row)):
        last, glyph = row[index - 1], row[index]
        gap, size = glyph.left - last.right, max(last.size, glyph.size)
        if gap > max(WIDE_GAP * size, 2.5 * (glyph.space or 0)):
            if index - start < 7 and gap < 4 * size:
                opening = "".join(each.text for each in row[start:index])
                if MARKER.fullmatch(f"{opening} ") or _is_raised(last, glyph.baseline, glyph.size):
                    continue
        elif glyph.space is None or not upright.has_border(last.right, glyph.left, glyph.baseline):
            continue
        yield row[start:index]
        start = index
    yield row[start:]


def _text(glyphs: Sequence[Glyph], baseline: float, size: float, strikes: Sequence[tuple[float, float]]) -> str:
    parts: list[str] = []
    is_cut = False
    for is_raised, group in groupby(glyphs, lambda glyph: _is_raised(glyph, baseline, size)):
        run = list(group)
        written = "".join(
            " " * (glyph.space is not None) + ("" if strikes and _is_struck(glyph, strikes) else glyph.text)
            for glyph in run
        )
        before = parts[-1] if parts else ""
        # A whole word of full size is higher only because its page was scanned askew.
        if is_raised and (run[0].space is None or run[0].size < 0.9 * size):
            written = written_out(written, before)
        elif is_cut and before[-1:].isalnum() and written[:1].isalnum():
            written = f" {written}"
        is_cut = not written
        if written:
            parts.append(written)
    text = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return one_line(_HYPHENS.sub("-", text))


def _is_raised(glyph: Glyph, baseline: float, size: float) -> bool:
    return glyph.baseline - baseline > 0.15 * size and glyph.size < 1.01 * size


def _is_struck(glyph: Glyph, strikes: Sequence[tuple[float, float]]) -> bool:
    middle = (glyph.left + glyph.right) / 2
    return any(left < middle < right for left, right in strikes)
