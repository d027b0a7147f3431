"""Paragraphs from the positioned lines of a PDF.

A break that is missed between two sentences costs little, and one inside a sentence loses its facts. So lines are
joined unless the layout says otherwise, across pages and columns too. Where a line stops short in the middle of a
sentence, as in an address, its line break is kept, and the words around it are judged later as in plain text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low

from kbbuilder.sources.articles import Article, opening_title
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.list_items import BULLET, MARKER, ListLevels, list_item
from kbbuilder.sources.page_numbers import PAGE_NUMBER, is_unfinished, old_page_breaks
from kbbuilder.sources.pdf_lines import Line
from kbbuilder.sources.reading_order import in_reading_order
from kbbuilder.sources.running_lines import without_running_lines
from kbbuilder.sources.table_rows import with_headers

_PARAGRAPH_GAP = 1.25
_WRAP, _LINE_BREAK, _NEW_PARAGRAPH = " ", "\n", "\n\n"
_FULL = 0.85
_NARROWEST_PROSE = 12
_WIDEST_NAME = 25
_LONGEST_INTERRUPTION = 300
"""In lines."""


@dataclass
class _Paragraph:
    lines: list[Line]
    joints: list[str] = field(default_factory=lambda: [""])
    """What comes before each line."""
    is_item: bool = False


def body_lines(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """The lines that are not in the margins, in reading order."""
    if not any(pages):
        return []
    drawn = [line for page in pages for line in page]
    body = without_running_lines(pages, _body_size(drawn), _PARAGRAPH_GAP * _leading(drawn))
    lines = [line for page in body for line in in_reading_order(page)]
    old = old_page_breaks(["" if line.is_cell else line.text for line in lines])
    old.update(index for index in range(1, len(lines) - 1) if _is_stray_number(*lines[index - 1 : index + 2]))
    lines = [line._replace(closes_up=True) if index - 1 in old else line for index, line in enumerate(lines)]
    return list(_with_markers_attached([line for index, line in enumerate(lines) if index not in old]))


def laid_out(lines: Sequence[Line], declared_title: str) -> Article:
    if not lines:
        return Article("")
    body_size = _body_size(lines)
    leading, shown = _leading(lines), with_headers([(line.text, line.cell) for line in lines])
    paragraphs = _Flow([lines[at]._replace(text=text) for at, text in shown], leading, body_size).paragraphs()
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    for paragraph, level in zip(paragraphs, _list_levels(paragraphs), strict=True):
        for index, (joint, line) in enumerate(zip(paragraph.joints, paragraph.lines, strict=True)):
            text = line.text if index or level is None else list_item(line.text, level)
            if not index:
                joint = _NEW_PARAGRAPH if pieces else ""
            elif joint == _LINE_BREAK or (pieces[-1][-1] == "-" and pieces[-1][-2:-1].isalnum()):
                # Whether a hyphen at the end of a line belongs to its word is decided later, as for plain text.
                joint = _LINE_BREAK + ("" if level is None else "  " * (level + 1))
            starts += [length + len(joint)] * (line.page - len(starts))
            pieces.append(joint + text)
            length += len(pieces[-1])
    text = "".join(pieces)
    # The title among a file's properties is often the name of another file, or a program's default.
    declared = declared_title if declared_title and declared_title in text else None
    return Article(text, _headline(paragraphs, body_size) or opening_title(text) or declared, pages=tuple(starts))


def _is_stray_number(above: Line, line: Line, below: Line) -> bool:
    """Whether a page number cuts a sentence. A number of the sentence's own would be bare, and at the margin."""
    if line.is_cell or above.is_cell or below.is_cell or not PAGE_NUMBER.fullmatch(line.text):
        return False
    is_set_off = line.left - max(above.left, below.left) > 3 * line.size or " " in line.text
    return is_set_off and is_unfinished(above.text)


def _body_size(lines: Sequence[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return sizes.most_common(1)[0][0]


def _leading(lines: Sequence[Line]) -> float:
    """The distance between the lines of a paragraph, as a multiple of their size."""
    steps = [
        ((line.depth - above.depth) / line.size, line.text[0].islower())
        for above, line in pairwise(lines)
        if above.matches_size(line) and not above.ends_sentence and 0.8 < (line.depth - above.depth) / line.size < 3
    ]
    certain = [step for step, is_lower_case in steps if is_lower_case]
    return median_low(certain) if certain else min((step for step, _ in steps), default=1.2)


def _with_markers_attached(lines: Sequence[Line]) -> Iterator[Line]:
    """A bullet on a line of its own belongs to the next line."""
    marker: Line | None = None
    for line in lines:
        if not line.is_cell and (line.text in ("-", "*") or BULLET.fullmatch(line.text)):
            marker = line
        elif marker:
            yield line._replace(text=f"• {line.text}")
            marker = None
        else:
            yield line


class _Flow:
    """Joins lines into paragraphs, and keeps footnotes, captions and tables out of the sentences that they cut."""

    def __init__(self, lines: Sequence[Line], leading: float, body_size: float) -> None:
        self._lines, self._leading, self._body_size = lines, leading, body_size

    def paragraphs(self) -> list[_Paragraph]:
        done: list[_Paragraph] = []
        later: list[_Paragraph] = []
        group: list[_Paragraph] = []
        """The paragraph in hand, or a list with its lead-in."""
        index = 0
        while index < len(self._lines):
            if group and (resumption := self._resumption(group[-1], index)):
                asides = _Flow(self._lines[index:resumption], self._leading, self._body_size).paragraphs()
                # Evidence names its page, so an aside stays on its own if it can.
                (done if group[0].lines[0].page >= self._lines[index].page else later).extend(asides)
                index = resumption
            line = self._lines[index]
            joint = self._joint(group[-1], index) if group else _NEW_PARAGRAPH
            if joint == _NEW_PARAGRAPH:
                is_item = self._is_marked(line)
                if not is_item:
                    done += group + later
                    group, later = [], []
                group.append(_Paragraph([line], is_item=is_item))
            else:
                group[-1].lines.append(line)
                group[-1].joints.append(joint)
            index += 1
        return done + group + later

    def _is_marked(self, line: Line) -> bool:
        is_heading = line.size > 1.1 * self._body_size and not BULLET.match(line.text)
        marker = MARKER.match(line.text)
        return marker is not None and not is_heading and marker.end() < len(line.text)

    def _resumption(self, paragraph: _Paragraph, start: int) -> int | None:
        """Where a sentence or list goes on, if what starts at this line interrupts it."""
        last = paragraph.lines[-1]
        is_open = is_unfinished(last.text) or (len(paragraph.lines) > 1 and not last.ends_sentence)
        if last.is_cell or last.is_aside or not (is_open or paragraph.is_item or last.text[-1] == ":"):
            return None
        in_note = has_heading = False
        for index in range(start, min(start + _LONGEST_INTERRUPTION, len(self._lines))):
            line, before = self._lines[index], self._lines[index - 1]
            is_below = line.page == before.page and line.depth > before.depth
            in_note = is_below and (in_note or (line.opens_note and self._is_apart(before, line)))
            if line.is_cell or line.is_aside or in_note or not line.matches_size(last):
                has_heading |= last.is_smaller(line.size) and not line.is_aside
                continue
            if index == start or last.is_smaller(self._body_size / 1.3) or line.page > last.page + 2:
                return None
            has_jumped = (line.page > last.page or line.depth < last.depth) and not has_heading
            if self._is_marked(line):
                return index if has_jumped else None
            is_joined = self._joint(paragraph, index) != _NEW_PARAGRAPH
            return index if is_open and is_joined and (has_jumped or line.text[0].islower()) else None
        return None

    def _is_apart(self, last: Line, line: Line) -> bool:
        if line.page != last.page or line.closes_up:
            return False
        return line.depth - last.depth > _PARAGRAPH_GAP * self._leading * line.size

    def _joint(self, paragraph: _Paragraph, index: int) -> str:
        last, line = paragraph.lines[-1], self._lines[index]
        if last.is_cell or line.is_cell or last.is_aside != line.is_aside or BULLET.match(line.text):
            return _NEW_PARAGRAPH
        is_apart, is_marked = self._is_apart(last, line), self._is_marked(line)
        runs_on = (line.text[0].islower() or line.text[0] in ",;)") and not is_marked
        if not last.matches_size(line):
            # The sizes in a text layer that OCR made vary from line to line.
            is_near = not is_apart and line.page == last.page and 0.8 < line.size / last.size < 1.25
            return _WRAP if runs_on and is_near and not last.ends_sentence else _NEW_PARAGRAPH
        if line.opens_note and (is_apart or last.ends_sentence):
            return _NEW_PARAGRAPH
        is_label = paragraph.joints[-1] != _WRAP and _is_label(last.text)
        measure = self._measure(paragraph, index, is_label)
        # How full the last line would be if it had taken the next word.
        filled = (last.width + line.first_word_width) / measure
        shift = (line.left - last.left) / line.size if line.page == last.page and line.depth > last.depth else 0
        if is_marked:
            is_next_item = paragraph.is_item and line.left < paragraph.lines[0].left + 0.5 * line.size
            if is_next_item or shift > 0.5 or is_apart or last.ends_sentence or filled < _FULL:
                return _NEW_PARAGRAPH
        if last.text[-1] == ":" and not is_apart and filled < _FULL:
            return _LINE_BREAK
        if last.ends_sentence:
            is_hanging = paragraph.is_item and len(paragraph.lines) == 1
            is_moved = (shift > 0.8 and not is_hanging) or (paragraph.is_item and shift < -0.5)
            is_heading = line.width < 0.7 * measure and not line.ends_sentence and not runs_on
            is_abbreviation = runs_on and last.text[-1] == "."
            is_over = (filled < _FULL or is_moved or is_heading) and not is_abbreviation
            return _NEW_PARAGRAPH if is_apart or is_over else _WRAP
        if runs_on or last.text[-1] == "-":
            return _WRAP
        if last.text[-1] == ",":
            return _WRAP if filled >= _FULL and not is_label else _LINE_BREAK
        if is_apart:
            ending = last.text.split()[-1]
            may_go_on = is_unfinished(last.text) and ending.islower() and (filled > 0.95 or len(ending) <= 4)
            return _LINE_BREAK if may_go_on else _NEW_PARAGRAPH
        is_narrow = measure < line.size * (_WIDEST_NAME if is_label else _NARROWEST_PROSE)
        return _LINE_BREAK if is_narrow or filled < (_FULL if is_label else 0.75) else _WRAP

    def _measure(self, paragraph: _Paragraph, index: int, is_label: bool) -> float:
        """The width that the paragraph's last line had room for. Among names, the nearest lines do not show it."""
        last = paragraph.lines[-1]
        if paragraph.joints[-1] == _WRAP and not last.ends_sentence:
            near = [paragraph.lines[-2], self._lines[index]]
        else:
            reach = 25 if is_label else 5
            near = [*paragraph.lines[-4:], *self._lines[max(index - 1 - reach, 0) : index + reach]]
        rooms = (min(each.width, each.right - last.left) for each in near if each.overlaps(last) and not each.is_cell)
        return max(last.width, 1, *rooms)


def _is_label(text: str) -> bool:
    """Whether a line is a name, a title or a heading rather than part of a sentence."""
    words = text.split()
    small = [word for word in words if word.islower()]
    return not is_unfinished(text) or (len(small) <= len(words) / 3 and all(len(word) <= 3 for word in small))


def _list_levels(paragraphs: Sequence[_Paragraph]) -> Iterator[int | None]:
    levels = ListLevels()
    above: Line | None = None
    for paragraph in paragraphs:
        first = paragraph.lines[0]
        if not paragraph.is_item:
            levels, above = ListLevels(), None
            yield None
            continue
        if above and (first.page != above.page or first.depth < above.depth):
            levels.move_margin(first.text, first.left / first.size)
        yield levels.level(first.text, first.left / first.size)
        above = first


def _headline(paragraphs: Sequence[_Paragraph], body_size: float) -> str | None:
    """The largest of the opening paragraphs, if it is larger than the body and no section's heading."""
    opening = [each.lines for each in paragraphs[:5] if each.lines[0].page == paragraphs[0].lines[0].page]
    largest = max(opening, key=lambda lines: round(lines[0].size))
    follows_text = any(lines[-1].ends_sentence for lines in opening[: opening.index(largest)])
    is_title = largest[0].size > 1.1 * body_size and len(largest) <= 4 and not follows_text
    return one_line(" ".join(line.text for line in largest)) if is_title else None
