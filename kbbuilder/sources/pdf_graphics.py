"""What a PDF page draws besides text, as far as it bears on the text: straight lines, dots and pictures.

A point is a complex number, in the page's own coordinates, so that turning the page is one multiplication.
"""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

Segment = tuple[complex, complex]

_THIN = 3.0
_DOT = (2.0, 7.0)
_MOST_SEGMENTS = 2000
"""A path with more is a picture, or text that was turned into outlines."""
_MOST_SHAPES = 50_000
"""A page with more is a map or a plan."""
_MOST_NEARBY = 200
_DEEPEST_FORM = 64


@dataclass
class Graphics:
    rules: list[Segment] = field(default_factory=list)
    struck: Sequence[Segment] = ()
    """Opposite corners of each area that an annotation strikes out."""
    dots: list[complex] = field(default_factory=list)
    image_area: float = 0
    outline_segments: int = 0
    """How many segments the filled shapes have, rectangles apart."""
    _turned: dict[complex, "Upright"] = field(default_factory=dict)

    def upright(self, turn: complex) -> "Upright":
        """Text that is set askew, as along a curve, is seen without the graphics."""
        nearest = complex(round(turn.real), round(turn.imag)) if abs(turn.real * turn.imag) < 0.01 else 0
        if nearest not in self._turned:
            self._turned[nearest] = Upright(self if nearest else Graphics(), nearest)
        return self._turned[nearest]


class Upright:
    """A page's graphics, turned so that the text of one direction runs from left to right."""

    def __init__(self, graphics: Graphics, turn: complex) -> None:
        rules = [_extent(one * turn, other * turn) for one, other in graphics.rules]
        self._level = sorted(((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in rules if y1 - y0 < _THIN < x1 - x0)
        self._plumb = sorted(((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in rules if x1 - x0 < _THIN < y1 - y0)
        self._struck = [_extent(one * turn, other * turn) for one, other in graphics.struck]
        self._dots = sorted(((dot * turn).imag, (dot * turn).real, 0.0) for dot in graphics.dots)

    def may_strike(self, baseline: float, size: float) -> bool:
        return bool(self._struck or (self._level and _between(self._level, baseline, baseline + 0.6 * size)))

    def strikes(self, left: float, right: float, baseline: float, size: float) -> list[tuple[float, float]]:
        """The stretches of a row of text that are struck out. A chart's grid line runs far past the text on it."""
        middle = baseline + 0.3 * size
        marked = [(x0, x1) for x0, y0, x1, y1 in self._struck if y0 <= middle <= y1]
        return marked + [
            (x0, x1)
            for _, x0, x1 in _between(self._level, baseline + 0.13 * size, baseline + 0.55 * size)
            if min(x1, right) - max(x0, left) > 0.4 * (x1 - x0)
        ]

    def has_border(self, left: float, right: float, baseline: float) -> bool:
        return any(y0 < baseline < y1 for _, y0, y1 in _between(self._plumb, left, right))

    def bullet_before(self, left: float, baseline: float, size: float) -> float | None:
        """Where a bullet is that was drawn as a shape, as browsers draw them."""
        dots = _between(self._dots, baseline + 0.1 * size, baseline + 0.6 * size)
        return next((x for _, x, _ in dots if 0.3 * size < left - x < 1.6 * size), None)


def page_graphics(page: Any) -> Graphics:
    from pypdfium2 import raw

    graphics = Graphics()
    items = page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE], _DEEPEST_FORM)
    for item in islice(items, _MOST_SHAPES):
        left, bottom, right, top = item.get_bounds()
        low, high = _on_page(item.container, left, bottom), _on_page(item.container, right, top)
        width, height = abs((high - low).real), abs((high - low).imag)
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            graphics.image_area += width * height
        elif _DOT[0] < min(width, height) and max(width, height) < min(_DOT[1], 1.2 * min(width, height)):
            graphics.dots.append((low + high) / 2)
        else:
            _add_path(item, graphics)
    return graphics


def _add_path(path: Any, graphics: Graphics) -> None:
    from pypdfium2 import raw

    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    count = raw.FPDFPath_CountSegments(path)
    if filled and count > 5:
        graphics.outline_segments += count
    *colour, opacity = channels = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    (raw.FPDFPageObj_GetStrokeColor if stroked else raw.FPDFPageObj_GetFillColor)(path, *channels)
    if count > _MOST_SEGMENTS or not opacity or min(channel.value for channel in colour) > 240:
        return
    matrix, x, y = path.get_matrix(), ctypes.c_float(), ctypes.c_float()
    figures: list[list[complex]] = [[]]
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            figures.append([])
        figures[-1].append(_on_page(path.container, *matrix.on_point(x.value, y.value)))
    for points in filter(None, figures):
        xs, ys = [point.real for point in points], [point.imag for point in points]
        if min(max(xs) - min(xs), max(ys) - min(ys)) < _THIN:
            graphics.rules.append((complex(min(xs), min(ys)), complex(max(xs), max(ys))))
        elif stroked and len(points) <= 5:
            graphics.rules += pairwise(points)


def _on_page(form: Any, x: float, y: float) -> complex:
    while form is not None:
        x, y = form.get_matrix().on_point(x, y)
        form = form.container
    return complex(x, y)


def annotations(page: Any) -> Iterator[tuple[int, Any]]:
    """The kind and handle of each annotation that is shown."""
    from pypdfium2 import raw

    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                if not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                    yield raw.FPDFAnnot_GetSubtype(annotation), annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def struck_areas(page: Any) -> Iterator[Segment]:
    from pypdfium2 import raw

    quad, box = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for kind, annotation in annotations(page):
        if kind != raw.FPDF_ANNOT_STRIKEOUT:
            continue
        count = raw.FPDFAnnot_CountAttachmentPoints(annotation)
        for index in range(count):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield complex(min(xs), min(ys)), complex(max(xs), max(ys))
        if not count and raw.FPDFAnnot_GetRect(annotation, box):
            yield complex(box.left, box.bottom), complex(box.right, box.top)


def _extent(one: complex, other: complex) -> tuple[float, float, float, float]:
    return min(one.real, other.real), min(one.imag, other.imag), max(one.real, other.real), max(one.imag, other.imag)


def _between(items: list[tuple[float, float, float]], low: float, high: float) -> list[tuple[float, float, float]]:
    start = bisect_left(items, (low,))
    return items[start : min(bisect_left(items, (high,)), start + _MOST_NEARBY)]
