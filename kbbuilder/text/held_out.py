"""Measures an entity model on tagged text that it did not learn from, in a way that predicts new documents.

The sentences of one document repeat its names, so a document stays on one side.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")

SHARE = 0.15


class Named(NamedTuple):
    """A mention, by offsets in its sentence."""

    sentence: str
    start: int
    end: int
    type: str

    @property
    def name(self) -> str:
        return self.sentence[self.start : self.end]


class HeldOutScore(NamedTuple):
    """Of exact matches of span and type."""

    precision: float
    recall: float
    f1: float
    sentences: int
    mentions: int
    new_mentions: int
    """Those whose name is tagged nowhere in what was learnt from."""
    new_recall: float


def hold_out(
    sentences: Sequence[T], document_of: Callable[[T], str], text_of: Callable[[T], str]
) -> tuple[list[T], list[T]]:
    """Those to learn from, and the last documents' to measure on. A very long document is cut. Repeats are dropped."""
    distinct: dict[str, T] = {}
    for each in sentences:
        distinct.setdefault(text_of(each), each)
    kept = list(distinct.values())
    wanted = max(1, round(SHARE * len(kept)))
    cuts = range(max(1, len(kept) - 2 * wanted), len(kept) - wanted // 2)
    between = [at for at in cuts if document_of(kept[at - 1]) != document_of(kept[at])]
    cut = min(between, key=lambda at: abs(len(kept) - at - wanted), default=max(1, len(kept) - wanted))
    return kept[:cut], kept[cut:]


def score(
    found: Collection[Named], tagged: Collection[Named], learnt: Collection[Named], sentences: int
) -> HeldOutScore:
    right, known = {*found} & {*tagged}, {each.name.casefold() for each in learnt}
    new = {each for each in tagged if each.name.casefold() not in known}
    return HeldOutScore(
        len(right) / max(1, len(found)),
        len(right) / max(1, len(tagged)),
        2 * len(right) / max(1, len(found) + len(tagged)),
        sentences,
        len(tagged),
        len(new),
        len(right & new) / max(1, len(new)),
    )
