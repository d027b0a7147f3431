"""List items, which the text shows as lines that start with "- ", so that a list's lead-in can be applied to them."""

import re

BULLET = re.compile(r"[•◦▪■□●○‣⁃➢➤►❖✓✔\x7f\uf076\uf0a7\uf0b7\uf0d8\uf0fc](?:\s+|(?=\w)|$)")
"""Starts an item wherever it starts a line."""
MARKER = re.compile(
    rf"{BULLET.pattern}|(?:[-–—*+·]|\(?(?:\d{{1,2}}|[a-z]|[ivx]{{2,4}})\)|\([A-Z]\)|(?:\d{{1,2}}|[a-z]|[ivx]{{2,4}})\.)\s+"
    r"|o\s+(?=[A-Z])"
)
"""Starts an item unless a sentence has merely wrapped before it."""
_DEEPEST = 12
_SAME_INDENT = 0.7


def list_item(text: str, level: int) -> str:
    r"""The item, without any marker that was typed before it.

    >>> list_item("(a) Ida Brandt\nBergen", 1)
    '  - Ida Brandt\n    Bergen'
    """
    indent = "  " * min(max(level, 0), _DEEPEST)
    marker = MARKER.match(text)
    return f"{indent}- " + text[marker.end() if marker else 0 :].replace("\n", f"\n{indent}  ")


class ListLevels:
    """The levels of the items of one typed list, from their indents and the shapes of their markers."""

    def __init__(self) -> None:
        self._open: list[tuple[float, str]] = []

    def level(self, text: str, indent: float) -> int:
        """`indent` is in ems. Numbers that are aligned on the right differ in it by less than one."""
        shape = _shape(text)
        while self._open and indent < self._open[-1][0] - _SAME_INDENT:
            self._open.pop()
        if aligned := [i for i, (at, its) in enumerate(self._open) if its == shape and indent < at + _SAME_INDENT]:
            del self._open[aligned[-1] :]
        del self._open[_DEEPEST:]
        self._open.append((indent, shape))
        return len(self._open) - 1

    def move_margin(self, text: str, indent: float) -> None:
        """In a new column or page, an item is taken to be level with the last that had its kind of marker."""
        if alike := [at for at, shape in self._open if shape == _shape(text)]:
            self._open = [(at + indent - alike[-1], shape) for at, shape in self._open]
        else:
            self._open = [(at + indent - self._open[-1][0], shape) for at, shape in self._open]


def _shape(text: str) -> str:
    marker = MARKER.match(text)
    return re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", marker[0].strip())) if marker else ""
