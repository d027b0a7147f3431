"""List items, which the text shows as lines that start with "- ", so that a list's lead-in can be applied to them."""

import re

BULLET = re.compile(r"[•◦▪■□●○‣⁃·➢➤►❖✓✔\x7f\uf076\uf0a7\uf0b7\uf0d8\uf0fc](?:\s+|(?=\w)|$)")
"""Starts an item wherever it starts a line."""
MARKER = re.compile(
    rf"{BULLET.pattern}|(?:[-–—*+]|\(?(?:\d{{1,2}}|[a-z]|[ivx]{{2,4}})\)|\([A-Z]\)|(?:\d{{1,2}}|[a-z]|[ivx]{{2,4}})\.)\s+"
    r"|o\s+(?=[A-Z])"
)
"""Starts an item unless a sentence has merely wrapped before it."""
_DEEPEST = 12


def list_item(text: str, level: int) -> str:
    r"""The item, without any marker that was typed before it.

    >>> list_item("(a) Ida Brandt\nBergen", 1)
    '  - Ida Brandt\n    Bergen'
    """
    indent = "  " * min(max(level, 0), _DEEPEST)
    marker = MARKER.match(text)
    return f"{indent}- " + text[marker.end() if marker else 0 :].replace("\n", f"\n{indent}  ")
