"""What the network is given: a sentence's word pieces, and which of them belong to each pair of mentions.

No marker goes into the text, so one pass serves every pair. A long sentence is read in overlapping windows whose
places depend on the sentence alone.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbbuilder.records import Mention, Sentence

MAX_PIECES = 190
"""Two mentions further apart than half of this may share no window, and are then not scored."""
POOLS = 4
"""The head, the tail, the dependency path, and the words between."""
_GAPS = (0, 1, 2, 3, 5, 8, 13, 21)
_STEPS = 8
SHAPES = 2 * (len(_GAPS) + 1) + _STEPS + 1

Pair = tuple[Mention, Mention]


class Window(NamedTuple):
    ids: NDArray[np.int64]
    """(pieces,)"""
    marks: NDArray[np.int64]
    """(pieces, 3): the mention's type, the part of speech and the dependency. 0 is none."""
    pools: NDArray[np.float32]
    """(pairs, POOLS, pieces): each row sums to one, or is empty."""
    shapes: NDArray[np.int64]
    """(pairs, 2): order and distance in the text, and distance in the tree."""
    places: list[int]
    """Which of the pairs that were asked about these are."""


def marks_of(sentence: Sentence) -> list[tuple[str, str, str]]:
    types = [""] * len(sentence.words)
    for mention in sorted(sentence.mentions, key=lambda each: each.first - each.stop):
        types[mention.first : mention.stop] = [f"type {mention.type}"] * (mention.stop - mention.first)
    return list(zip(types, sentence.tags, sentence.deps, strict=True))


def windows_of(tokenizer: Any, marks: Mapping[str, int], sentence: Sentence, pairs: Sequence[Pair]) -> Iterator[Window]:
    """`tokenizer` is a `tokenizers.Tokenizer` that neither pads nor truncates."""
    encoding = tokenizer.encode(" ".join(sentence.words))
    ends = list(accumulate(len(word) + 1 for word in sentence.words))
    inner = [place for place, special in enumerate(encoding.special_tokens_mask) if not special]
    if not inner:
        return
    ids, offsets = encoding.ids, encoding.offsets
    opening, closing = ids[: inner[0]], ids[inner[-1] + 1 :]
    owners = [bisect_right(ends, max(offsets[place][0], offsets[place][1] - 1)) for place in inner]
    numbered = np.array([[marks.get(mark, 0) for mark in own] for own in marks_of(sentence)], np.int64)
    for start, places in _group(owners, pairs).items():
        words = np.array([-1] * len(opening) + owners[start : start + MAX_PIECES] + [-1] * len(closing))
        pieces = [ids[place] for place in inner[start : start + MAX_PIECES]]
        pools, shapes = zip(*(_describe(sentence, words, *pairs[place]) for place in places), strict=True)
        yield Window(
            np.array(opening + pieces + closing, np.int64),
            numbered[words] * (words >= 0)[:, None],
            _normalised(np.array(pools, np.float32)),
            np.array(shapes, np.int64),
            places,
        )


def _group(owners: Sequence[int], pairs: Sequence[Pair]) -> dict[int, list[int]]:
    """By the piece at which a window starts: the pairs that are read in it."""
    stride, last = MAX_PIECES // 2, max(0, len(owners) - MAX_PIECES)
    groups = defaultdict(list)
    for place, (head, tail) in enumerate(pairs):
        first, stop = bisect_left(owners, min(head.first, tail.first)), bisect_left(owners, max(head.stop, tail.stop))
        start = min(first // stride * stride, last)
        if stop <= start + MAX_PIECES:
            groups[start].append(place)
    return groups


def _describe(sentence: Sentence, words: NDArray[Any], head: Mention, tail: Mention) -> tuple[Any, tuple[int, int]]:
    up, down = sentence.path(head.root, tail.root)
    start, stop = min(head.stop, tail.stop), max(head.first, tail.first)
    member = np.zeros((POOLS, len(sentence.words) + 1), np.bool_)
    member[0, head.first : head.stop] = member[1, tail.first : tail.stop] = member[3, start:stop] = True
    member[2, (up + down)[1:-1]] = True
    gap = bisect_left(_GAPS, stop - start) + (len(_GAPS) + 1) * (tail.first < head.first)
    return member[:, words], (gap, SHAPES - 1 - min(len(up) + len(down) - 1, _STEPS))


def _normalised(pools: NDArray[np.float32]) -> NDArray[np.float32]:
    pools /= np.maximum(pools.sum(axis=2, keepdims=True), 1)
    return pools
