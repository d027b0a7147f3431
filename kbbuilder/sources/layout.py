"""Paragraphs from positioned lines, without running headers, footers and page numbers.

A break that is missed between two sentences costs little, and one inside a sentence loses its facts. So lines are
joined unless the layout says otherwise, across pages and columns too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from kbbuilder.sources.articles import Article, opening_title

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.) ?)?(?:\d{1,3}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|/) ?\d+)?[-–—\]) ]*", re.I
)
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]*(?:\[?\d{1,3}\]?)?$")
_BULLET = re.compile(r"[•◦▪■●‣\x7f\uf0b7\uf0a7] ?")
_MARGIN = 0.15
"""The share of a page's height, at each end, in which running lines are looked for."""
_EDGE = 0.08
_SAME_SIZE = 1.1
_PARAGRAPH_GAP = 1.25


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

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-12:]))

    def is_within(self, margin: float) -> bool:
        return min(self.depth, self.page_height - self.depth) < margin * self.page_height

    def matches_size(self, other: "Line") -> bool:
        return max(self.size, other.size) < _SAME_SIZE * min(self.size, other.size)


def laid_out(pages: Sequence[Sequence[Line]], declared_title: str) -> Article:
    pages = [list(_rejoined(page)) for page in pages]
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page:
            sizes[round(line.size, 1)] += len(line.text)
    if not sizes:
        return Article("")
    body_size, leading = sizes.most_common(1)[0][0], _leading(pages)
    running = _running_lines(pages, body_size, leading)
    lines = _with_footnotes_first([[line for line in page if line not in running] for page in pages], leading)
    paragraphs = list(_paragraphs(lines, leading))
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    for paragraph in paragraphs:
        for index, line in enumerate(paragraph):
            # Whether a hyphen at the end of a line belongs to its word is decided later, as for plain text.
            joint = "" if not pieces else "\n\n" if not index else "\n" if re.search(r"\w-$", pieces[-1][-2:]) else " "
            starts += [length + len(joint)] * (line.page - len(starts))
            pieces.append(joint + (_BULLET.sub("", line.text, count=1) if _BULLET.match(line.text) else line.text))
            length += len(pieces[-1])
    text = "".join(pieces)
    # The title among a file's properties is often the name of another file, or a program's default.
    declared = declared_title if declared_title and declared_title in text else None
    return Article(text, _headline(paragraphs, body_size) or opening_title(text) or declared, pages=tuple(starts))


def _rejoined(page: Sequence[Line]) -> Iterator[Line]:
    """Mend lines that a superscript has cut in pieces."""
    pieces: list[Line] = []
    for line in (*page, None):
        if pieces and not (line and _continues(pieces[-1], line)):
            main = max(pieces, key=lambda piece: len(piece.text))
            text = " ".join(piece.text for piece in pieces)
            yield main._replace(text=text, left=pieces[0].left, right=pieces[-1].right)
            pieces = []
        if line and line.text:
            pieces.append(line)


def _continues(piece: Line, line: Line) -> bool:
    size = max(piece.size, line.size)
    return abs(line.depth - piece.depth) < 0.6 * size and abs(line.left - piece.right) < 1.5 * size


def _leading(pages: Sequence[Sequence[Line]]) -> float:
    """The distance between the lines of a paragraph, as a multiple of their size."""
    steps = [
        ((line.depth - above.depth) / line.size, line.text[0].islower())
        for page in pages
        for above, line in pairwise(page)
        if above.matches_size(line) and not above.ends_sentence and 0.8 < (line.depth - above.depth) / line.size < 3
    ]
    certain = [step for step, is_lower_case in steps if is_lower_case]
    return median_low(certain) if certain else min((step for step, _ in steps), default=1.2)


def _running_lines(pages: Sequence[Sequence[Line]], body_size: float, leading: float) -> set[Line]:
    """Lines in the margins that recur, number the page or are small print, and that stand apart from the body."""
    pages_with: defaultdict[tuple[str, int, int], set[int]] = defaultdict(set)
    for page in pages:
        for line in page:
            if line.is_within(_MARGIN):
                pages_with[_signature(line)].add(line.page)

    def is_suspect(line: Line, inner: Line | None) -> bool:
        recurs = len(pages_with[_signature(line)]) >= min(3, max(2, len(pages) // 2))
        is_small = line.size * _SAME_SIZE < max(body_size, inner.size if inner else 0)
        is_label = line.is_within(_EDGE) and not line.ends_sentence and len(line.text) < 100
        return recurs or bool(_PAGE_NUMBER.fullmatch(line.text)) or (is_label and is_small)

    running = set()
    for page in pages:
        downwards = sorted(page, key=lambda line: line.depth)
        for inwards in (downwards, downwards[::-1]):
            for index, line in enumerate(inwards[:6]):
                inner = inwards[index + 1] if index + 1 < len(inwards) else None
                if not line.is_within(_MARGIN) or not is_suspect(line, inner):
                    break
                is_apart = not inner or abs(inner.depth - line.depth) > _PARAGRAPH_GAP * leading * line.size
                if is_apart or (inner and not inner.matches_size(line)) or _PAGE_NUMBER.fullmatch(line.text):
                    running.update(inwards[: index + 1])
    return running


def _signature(line: Line) -> tuple[str, int, int]:
    """What a running line keeps from page to page. Sentences that differ in a number are different sentences."""
    is_prose = line.ends_sentence and line.text.endswith(".") and "page" not in line.text.lower()
    return line.text if is_prose else re.sub(r"\d+", "0", line.text), round(line.depth / 5), round(line.size)


def _with_footnotes_first(pages: Sequence[list[Line]], leading: float) -> list[Line]:
    """Footnotes that would cut a sentence at the end of their page go before its paragraph, on the same page."""
    lines: list[Line] = []
    for page, following in pairwise([*pages, []]):
        end = len(page)
        while end and following and page[end - 1].size * _SAME_SIZE < following[0].size:
            end -= 1
        if 0 < end < len(page) and not page[end - 1].ends_sentence:
            *finished, unfinished = _paragraphs(page[:end], leading)
            if finished or not lines or lines[-1].ends_sentence:
                page = [*page[: end - len(unfinished)], *page[end:], *unfinished]
        lines += page
    return lines


def _paragraphs(lines: Sequence[Line], leading: float) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for index, line in enumerate(lines):
        measure = max(near.width for near in lines[max(index - 4, 0) : index + 3])
        if paragraph and _starts_paragraph(line, paragraph, measure, leading):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _starts_paragraph(line: Line, paragraph: Sequence[Line], measure: float, leading: float) -> bool:
    last = paragraph[-1]
    if not last.matches_size(line) or _BULLET.match(line.text):
        return True
    if not last.ends_sentence and (line.text[0].islower() or last.text.endswith((",", "-"))):
        return False
    step = (line.depth - last.depth) / line.size if line.page == last.page else 0
    if step > _PARAGRAPH_GAP * leading:
        return True
    # How full the last line would be if it had taken the next word.
    filled = (last.width + line.width * (len(line.text.split()[0]) + 1) / len(line.text)) / max(measure, 1)
    if last.ends_sentence:
        return filled < 0.85 or (step > 0 and line.left - last.left > 0.8 * line.size)
    is_heading = len(paragraph) == 1 and not last.text.split()[-1].islower()
    return filled < (0.7 if is_heading else 0.5) and len(paragraph) == 1


def _headline(paragraphs: Sequence[Sequence[Line]], body_size: float) -> str | None:
    """The largest of the opening paragraphs, if it is larger than the body and no section's heading."""
    opening = [paragraph for paragraph in paragraphs[:5] if paragraph[0].page == paragraphs[0][0].page]
    if not opening:
        return None
    largest = max(opening, key=lambda paragraph: round(paragraph[0].size))
    follows_text = any(paragraph[-1].ends_sentence for paragraph in opening[: opening.index(largest)])
    is_title = largest[0].size > _SAME_SIZE * body_size and len(largest) <= 4 and not follows_text
    return " ".join(line.text for line in largest) if is_title else None
