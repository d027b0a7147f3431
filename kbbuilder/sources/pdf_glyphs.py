"""The characters of a PDF page with their positions, from pdfium.

Asking for a position is slow, so the letters of a word are measured as one glyph unless they differ.
"""

import ctypes
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kbbuilder.sources.pdf_graphics import Graphics

_TOKEN = re.compile(r"(\s*)([^\W\d_]+|\S)")


class Glyph(NamedTuple):
    """In the coordinates of the page after it is multiplied by `turn`, which makes the text run from left to right."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    turn: complex
    space: float | None
    """None inside a word. After a wide gap, how much of that a space character takes up, and otherwise 0."""


class TextLayer:
    def __init__(self, layer: Any, graphics: Graphics) -> None:
        from pypdfium2 import raw

        self._raw, self._handle, self._graphics = raw, layer.raw, graphics
        self._text: str = layer.get_text_range(errors="surrogatepass")
        if len(self._text) != (count := layer.count_chars()):
            # The page's text as a whole leaves out some characters, and is then not indexed as they are.
            self._text = "".join(chr(min(raw.FPDFText_GetUnicode(layer.raw, i), 0x10FFFF)) for i in range(count))
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._size, self._turn, self._baseline, self._height = 1.0, 1 + 0j, math.inf, 0.0

    def glyphs(self) -> Iterator[Glyph]:
        right = 0.0
        for token in _TOKEN.finditer(self._text.rstrip()):
            start, end = token.span(2)
            glyph = self._measured(start, 0 if token[1] or not start else None)
            if token[1] and glyph.left - right > 0.5 * glyph.size:
                glyph = glyph._replace(space=self._space(start, glyph.left - right))
            elif "\n" in token[1] and abs(glyph.left - right) < 0.1 * glyph.size:
                # pdfium ends a line wherever the baseline moves, as after a superscript.
                glyph = glyph._replace(space=None)
            if end - start == 1:
                yield self._as_superior(glyph, start) if glyph.text.isdigit() else glyph
                right = glyph.right
                continue
            last = self._measured(end - 1, None)
            is_level = last.baseline == glyph.baseline and last.left >= glyph.left
            if is_level and not self._graphics.upright(glyph.turn).may_strike(glyph.baseline, glyph.size):
                yield Glyph(token[2], glyph.left, last.right, *glyph[3:])
            else:
                yield glyph
                yield from (self._measured(index, None) for index in range(start + 1, end))
            right = last.right

    def _measured(self, index: int, space: float | None) -> Glyph:
        raw, (x, y, *_), box = self._raw, self._numbers, self._box
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        origin, height = complex(x.value, y.value), box.top - box.bottom
        if abs((origin * self._turn).imag - self._baseline) > 0.01 or (space is not None and height != self._height):
            matrix = self._matrix
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            self._size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d) or 1
            direction = complex(matrix.a, matrix.b) or 1
            self._turn = abs(direction) / direction
            self._baseline, self._height = (origin * self._turn).imag, height
        one, other = (complex(box.left, box.bottom) * self._turn).real, (complex(box.right, box.top) * self._turn).real
        left, right = (one, other) if one < other else (other, one)
        return Glyph(self._text[index], left, right, self._baseline, self._size, self._turn, space)

    def _space(self, index: int, gap: float) -> float:
        """A space that was stretched to justify its line fills its gap. Typed ones fill it a whole number of times."""
        raw = self._raw
        if self._text[index - 1] != " " or raw.FPDFText_IsGenerated(self._handle, index - 1):
            return 0
        space = self._measured(index - 1, None)
        width = space.right - space.left
        count = gap / max(width, 0.01)
        runs = {bytes(raw.FPDFText_GetTextObject(self._handle, each)) for each in (index - 2, index)}
        is_stretched = abs(count - round(count)) > 0.02 and len(runs) == 1 and gap < 6 * space.size
        return gap if is_stretched else width

    def _as_superior(self, digit: Glyph, index: int) -> Glyph:
        """Some fonts have small raised digits, which only their ink tells from ordinary ones."""
        self._raw.FPDFText_GetCharBox(self._handle, index, *self._numbers)
        left, right, bottom, top = (number.value for number in self._numbers)
        low, high = sorted((corner * digit.turn).imag for corner in (complex(left, bottom), complex(right, top)))
        is_superior = low - digit.baseline > 0.25 * digit.size and 0.2 < (high - low) / digit.size < 0.55
        return digit._replace(baseline=low, size=0.6 * digit.size) if is_superior else digit
