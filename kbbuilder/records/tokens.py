"""A parsed sentence as the mention rules see it: plain lists, with offsets in the reading view."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from kbbuilder.records.parses import MentionKind


class Chunk(NamedTuple):
    first: int
    stop: int
    type: str
    """In upper case. Empty when the tags gave none."""


class Span(NamedTuple):
    """A mention to be, as a range of tokens."""

    first: int
    stop: int
    type: str
    kind: MentionKind = "name"


@dataclass(slots=True)
class Tokens:
    text: str
    """The whole segment, which `starts` and `ends` index."""
    words: list[str]
    starts: list[int]
    ends: list[int]
    lemmas: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]
    chunks: list[Chunk]
    """The pipeline's entities."""
    learned: list[Chunk]
    """Those of the user's own model."""
    keys: list[str] = field(init=False)
    """The words as the lexicon spells them."""

    def __post_init__(self) -> None:
        self.keys = [word.lower().rstrip(".") or word for word in self.words]

    def __len__(self) -> int:
        return len(self.words)

    def word(self, index: int) -> str:
        """Empty outside the sentence, as are `key` and `tag`."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def key(self, index: int) -> str:
        return self.keys[index] if 0 <= index < len(self.words) else ""

    def tag(self, index: int) -> str:
        return self.tags[index] if 0 <= index < len(self.words) else ""

    def is_capital(self, index: int) -> bool:
        return self.word(index)[:1].isupper()

    def joins(self, index: int) -> bool:
        """Whether this token is a hyphen with no space on either side."""
        return (
            0 < index < len(self.words) - 1
            and self.words[index] == "-"
            and self.ends[index - 1] + 1 == self.starts[index + 1]
        )

    def phrase(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of tokens that overlap these offsets."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def root(self, first: int, stop: int) -> int:
        """The word of a range that is nearest the top of the tree; the last one, of equals."""
        heads = self.heads
        outward = [index for index in range(first, stop) if heads[index] == index or not first <= heads[index] < stop]
        if len(outward) == 1:
            return outward[0]
        return min(outward, key=lambda index: (not self.words[index][0].isalnum(), self._depth(index), -index))

    def _depth(self, index: int) -> int:
        depth = 0
        while self.heads[index] != index:
            index, depth = self.heads[index], depth + 1
        return depth
