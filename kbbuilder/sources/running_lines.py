"""The headers, footers and page numbers in the margins of a PDF's pages."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kbbuilder.sources.page_numbers import PAGE_NUMBER, is_unfinished
from kbbuilder.sources.pdf_lines import Line
from kbbuilder.sources.reading_order import rows_of

_MARGIN = 0.15
"""The share of a page's height, at each end, in which running lines are looked for."""
_NUMBER_MARGIN = 0.2
_EDGE = 0.08
_MOST_ROWS = 6
_LABEL_CHARS = 100
_END_NUMBERS = re.compile(r"^\d{1,5}\b|\b\d{1,5}$")


def without_running_lines(pages: Sequence[Sequence[Line]], body_size: float, gap: float) -> list[list[Line]]:
    """Drops rows in the margins that recur, number the page or are small print, and that stand apart from the body.

    Any other label that stands apart there is kept, as an aside. Rows are apart when `gap` times their size is
    between their baselines.
    """
    pages_with: defaultdict[object, set[int]] = defaultdict(set)
    for page in pages:
        for line in page:
            if _is_in_margin(line) and not line.is_aside:
                for key in (_signature(line), *_counters(line)):
                    pages_with[key].add(line.page)
    often = min(3, max(2, len(pages) // 2))

    def counts_pages(line: Line) -> bool:
        return any(len(pages_with[key]) >= often for key in _counters(line))

    def is_suspect(line: Line, inner: Line | None) -> bool:
        is_small = line.is_smaller(max(body_size, inner.size if inner else 0)) and not line.opens_note
        recurs = len(pages_with[_signature(line)]) >= often
        return recurs or bool(PAGE_NUMBER.fullmatch(line.text)) or (_is_label(line) and is_small)

    kept = []
    for page in pages:
        running: set[Line] = set()
        labels: set[Line] = set()
        downwards = rows_of([line for line in page if not line.is_aside])
        for inwards in (downwards, downwards[::-1]):
            for index, row in enumerate(inwards[:_MOST_ROWS]):
                line, inner = row[0], inwards[index + 1][0] if index + 1 < len(inwards) else None
                if not _is_in_margin(line) or line.text.endswith(":"):
                    break
                step = abs(inner.depth - line.depth) / line.size if inner else 2 * gap
                is_numbered = step > gap and not index and any(map(counts_pages, row))
                if not is_numbered and not all(is_suspect(each, inner) for each in row):
                    if (
                        inner
                        and step > 1.4 * gap
                        and all(_is_label(each) and not is_unfinished(each.text) for each in row)
                    ):
                        labels.update(row)
                    break
                is_number = len(row) == 1 and counts_pages(line) and PAGE_NUMBER.fullmatch(line.text)
                if step > gap or (inner and not inner.matches_size(line)) or is_number:
                    running.update(each for outer in inwards[: index + 1] for each in outer)
        kept.append([line._replace(is_aside=True) if line in labels else line for line in page if line not in running])
    return kept


def _is_in_margin(line: Line) -> bool:
    return line.is_within(_NUMBER_MARGIN if PAGE_NUMBER.fullmatch(line.text) else _MARGIN)


def _is_label(line: Line) -> bool:
    return line.is_within(_EDGE) and not line.ends_sentence and len(line.text) < _LABEL_CHARS


def _signature(line: Line) -> tuple[str, int, int]:
    """What a running line keeps from page to page. Sentences that differ in a number are different sentences."""
    is_prose = line.text.endswith(".") and "page" not in line.text.lower()
    return line.text if is_prose else re.sub(r"\d+", "0", line.text), round(line.depth / 5), round(line.size)


def _counters(line: Line) -> list[tuple[int, int]]:
    """For a number at either end of a line, what stays the same from page to page if it counts them."""
    if line.ends_sentence or len(line.text) >= _LABEL_CHARS:
        return []
    numbers = _END_NUMBERS.findall(line.text.strip("-–—[]() "))
    return [(int(number) - line.page, round(line.depth / 5)) for number in numbers]
