"""Page numbers, also those of an earlier printing: a converted document often has them in the middle of its pages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.) ?)?(?:(\d{1,3})|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|/) ?\d+)?[-–—\]) ]*", re.I
)
_SENTENCE_END = re.compile(r"[.!?:;][\"'”’)\]]*(?:\[?\d{1,3}\]?)?$")
_LEAST_PAGE_CHARS = 200
_LEAST_PAGES = 3
_HEADER_CHARS = 80
_HEADER_LINES = 3


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-12:]))


def is_unfinished(text: str) -> bool:
    """Whether a text stops in the middle of a sentence, unlike a heading, a name or a number."""
    words = text[-200:].split()
    return len(words) > 2 and not ends_sentence(text) and any(word.islower() for word in words[1:])


def old_page_breaks(lines: Sequence[str]) -> set[int]:
    """The indices of numbers that count pages in the flow of the text, and of the header that goes with them.

    Such numbers go up one by one, a page apart, and have the same line beside them or stand amid prose.
    """
    numbers = {
        index: int(found[1]) for index, line in enumerate(lines) if (found := PAGE_NUMBER.fullmatch(line)) and found[1]
    }
    offsets = list(accumulate(map(len, lines)))

    def beside(index: int) -> str:
        return lines[index] if 0 <= index < len(lines) else ""

    series: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for index in numbers:
        for side in (-1, 1):
            if len(beside(index + side)) <= _HEADER_CHARS and any(map(str.isalpha, beside(index + side))):
                series[side, beside(index + side)].append(index)
        if is_unfinished(beside(index - 1)) or ends_sentence(beside(index - 1)):
            series[0, ""].append(index)
    found_breaks: set[int] = set()
    for (side, _), indices in series.items():
        counting = {
            index
            for one, other in pairwise(indices)
            if numbers[other] == numbers[one] + 1 and offsets[other] - offsets[one] >= _LEAST_PAGE_CHARS
            for index in (one, other)
        }
        if len(counting) < max(_LEAST_PAGES, len(indices) / 2):
            continue
        found_breaks.update(indices if side else counting)
        for distance in range(side, side * (_HEADER_LINES + 1), side) if side else ():
            header = beside(min(counting) + distance)
            alike = [index + distance for index in indices if beside(index + distance) == header]
            if not header or len(header) > _HEADER_CHARS or len(alike) < 0.8 * len(indices):
                break
            found_breaks.update(alike)
    return found_breaks
