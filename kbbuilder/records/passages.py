"""A sentence cut into pieces for showing, so that whatever draws it need not count code points."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from kbbuilder.records.arcs import MAX_EXCERPT

_Span = tuple[int, int]

_ILLEGIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_REACH = MAX_EXCERPT // 4
_BEFORE, _GAP, _AFTER = "… ", " … ", " …"


class Piece(NamedTuple):
    text: str
    role: Literal["head", "tail"] | None


def legible(text: str) -> str:
    r"""The text, as long as it was, without what XML cannot hold or what would reorder the text around it.

    >>> legible("a\x00b\n")
    'a�b\n'
    """
    return _ILLEGIBLE.sub("\ufffd", text)


def pieces(sentence: str, sentence_start: int, head: _Span, tail: _Span) -> list[Piece]:
    """Cut a sentence, or an arc's excerpt of it, at its two mentions. The offsets are the document's.

    >>> [tuple(piece) for piece in pieces("Ada met Bo.", 100, (108, 110), (100, 103))]
    [('Ada', 'tail'), (' met ', None), ('Bo', 'head'), ('.', None)]
    """
    spans = [(start - sentence_start, end - sentence_start) for start, end in (head, tail)]
    first, second = _in_excerpt(sentence, *sorted(spans))
    head, tail = (first, second) if spans[0] <= spans[1] else (second, first)
    cuts = sorted({0, len(sentence), *(min(max(cut, 0), len(sentence)) for cut in head + tail)})
    return [
        Piece(sentence[start:end], "head" if start in range(*head) else "tail" if start in range(*tail) else None)
        for start, end in pairwise(cuts)
    ]


def _in_excerpt(text: str, first: _Span, second: _Span) -> tuple[_Span, _Span]:
    """Where `Arc.excerpt` put two spans of the sentence. A text without the shape of its excerpt is the sentence."""
    one, other = sum(first) // 2, sum(second) // 2
    start, end = max(0, one - _REACH), other + _REACH
    if start and not text.startswith(_BEFORE):
        return first, second
    lead = len(_BEFORE) if start else 0

    def moved(span: _Span, window: _Span, to: int) -> _Span:
        return max(span[0], window[0]) - window[0] + to, min(span[1], window[1]) - window[0] + to

    if end - start > MAX_EXCERPT:
        gap = lead + one + _REACH - start
        if text[gap : gap + len(_GAP)] != _GAP:
            return first, second
        return moved(first, (start, one + _REACH), lead), moved(second, (other - _REACH, end), gap + len(_GAP))
    is_cut_short = len(text) == lead + end - start + len(_AFTER) and text.endswith(_AFTER)
    if is_cut_short or MAX_EXCERPT < start + len(text) - lead <= end:
        return moved(first, (start, end), lead), moved(second, (start, end), lead)
    return first, second
