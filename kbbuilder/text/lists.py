"""What leads into the items of a list: "The following claims are false:" governs every item under it.

This module finds those words. What they mean for a fact is decided in `english/lead_ins.py`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbbuilder.english.lexicon import FUNCTION_WORDS
from kbbuilder.records.tokens import Tokens
from kbbuilder.text.lines import MARKER, Line

MAX_NESTING = 16
"""An item keeps the lead-ins of this many of the lists around it, from the outermost."""

POINTS_AHEAD = re.compile(r"\b(?:following|follows?|below|these)\b", re.IGNORECASE)
FINITE = ("VBD", "VBZ", "VBP", "MD")


class _List(NamedTuple):
    margin: tuple[int, int]
    style: str
    """The shape of its markers, or nothing for lines that are only set off after a colon."""
    lead_ins: tuple[Line, ...]
    block: int | None
    """The run of lines in which a paragraph needs no marker to belong to it. None if its margin shows what does."""


def lead_ins(blocks: Sequence[Sequence[Line]]) -> Iterator[tuple[Line, tuple[Line, ...]]]:
    """Each paragraph, with the paragraph that stands just before each list that it is in."""
    lists: list[_List] = []
    previous, previous_block = None, 0
    for number, block in enumerate(blocks):
        for paragraph in block:
            margin, style = (paragraph.quoting, paragraph.indent), _style(paragraph.text)
            while lists and not _holds(lists, paragraph, style, number):
                lists.pop()
            if not (lists and lists[-1][:2] == (margin, style)):
                leading = (*(lists[-1].lead_ins if lists else ()), *filter(None, [previous]))[:MAX_NESTING]
                if style:
                    lists.append(_List(margin, style, leading, number))
                elif previous and previous.text.endswith(":"):
                    if margin > (previous.quoting, previous.indent):
                        lists.append(_List(margin, style, leading, None))
                    elif previous_block == number:
                        lists.append(_List(margin, style, leading, number))
            yield paragraph, lists[-1].lead_ins if lists else ()
            previous, previous_block = paragraph, number


def leads_in(sentence: Tokens) -> bool:
    """Whether a sentence before a list is about the list: it is unfinished, points ahead, or is a mere heading."""
    last = sentence.keys[-1]
    if last in (":", ",", "-", "–", "—", "...", "…") or last in FUNCTION_WORDS:
        return True
    if POINTS_AHEAD.search(sentence.text, sentence.starts[0], sentence.ends[-1]):
        return True
    return last not in (".", "!") and ("if" in sentence.keys or not any(tag in FINITE for tag in sentence.tags[1:]))


def _style(text: str) -> str:
    """
    >>> [_style(text) for text in ("- Ada", "12. Ada", "(iv) Ada", "Ada")]
    ['-', '1.', '(a)', '']
    """
    marker = MARKER.match(text)
    return re.sub(r"[a-zA-Z]+", "a", re.sub(r"\d+", "1", marker[0].strip())) if marker else ""


def _holds(lists: Sequence[_List], paragraph: Line, style: str, block: int) -> bool:
    """Whether a paragraph belongs to the innermost list. Markers of a new shape open a list within it."""
    inner, margin = lists[-1], (paragraph.quoting, paragraph.indent)
    if margin != inner.margin:
        # Numbers that are aligned on the right start a column earlier at 10.
        return margin > inner.margin or (
            style == inner.style != "" and margin == (inner.margin[0], inner.margin[1] - 1)
        )
    if not style:
        return inner.block in (block, None) and not paragraph.text.endswith(":")
    return style == inner.style or all(outer[:2] != (margin, style) for outer in lists[-MAX_NESTING:])
