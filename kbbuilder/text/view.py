"""Text that can be edited and still knows where each of its characters came from."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from copy import copy

Range = tuple[int, int]
Edit = tuple[int, int, str]


class Ranges:
    """Ranges that do not overlap, in order."""

    def __init__(self, ranges: Sequence[Range] = ()) -> None:
        self._starts = [start for start, _ in ranges]
        self._ends = [end for _, end in ranges]

    def touching(self, start: int, end: int) -> range:
        """The indexes of the ranges that overlap this one or, when it is empty, surround it."""
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))


class View:
    """A stretch of a document as it is read. Edits never delete words from the `protected` ranges of the document."""

    def __init__(self, document: str, start: int, end: int, protected: Ranges) -> None:
        self.text = document[start:end]
        self.starts: Sequence[int] = range(start, end)
        self.ends: Sequence[int] = range(start + 1, end + 1)
        self._protected = protected

    def source(self, start: int, end: int) -> Range:
        """Where in the document a non-empty range of the view came from."""
        return self.starts[start], self.ends[end - 1]

    def locate(self, start: int, end: int) -> Range:
        """What is left in the view of a range of the document."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def part(self, start: int, size: int) -> "View":
        part, kept = copy(self), slice(start, start + size)
        part.text, part.starts, part.ends = self.text[kept], self.starts[kept], self.ends[kept]
        return part

    def joined(self, joint: str, later: "View") -> "View":
        """The joint comes from this view's last character."""
        whole = copy(self)
        whole.text = self.text + joint + later.text
        whole.starts = [*self.starts, *[self.starts[-1]] * len(joint), *later.starts]
        whole.ends = [*self.ends, *[self.ends[-1]] * len(joint), *later.ends]
        return whole

    def replace(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> None:
        self.edit((*found.span(), new if isinstance(new, str) else new(found)) for found in pattern.finditer(self.text))

    def remove(self, pattern: re.Pattern[str]) -> None:
        """Delete matches, but for those that hold a protected range, leaving a space where words would collide."""
        text = self.text
        self.edit(
            (start, end, " " if text[start - 1 : start].isalnum() and text[end : end + 1].isalnum() else "")
            for start, end in (found.span() for found in pattern.finditer(text))
            if not self._protected.touching(*self.source(start, end))
        )

    def edit(self, edits: Iterable[Edit]) -> None:
        """Apply edits that are in order and do not overlap. New text comes from the whole of what it replaces."""
        pieces: list[str] = []
        starts, ends = array("i"), array("i")
        done = 0
        for start, end, new in edits:
            if new == self.text[start:end]:
                continue
            pieces += (self.text[done:start], new)
            starts.extend(self.starts[done:start])
            ends.extend(self.ends[done:start])
            if new:
                first, last = self.source(start, end) if start < end else (self.ends[start - 1],) * 2
                starts.extend([first] * len(new))
                ends.extend([last] * len(new))
            done = end
        if pieces:
            starts.extend(self.starts[done:])
            ends.extend(self.ends[done:])
            self.text, self.starts, self.ends = "".join(pieces) + self.text[done:], starts, ends
