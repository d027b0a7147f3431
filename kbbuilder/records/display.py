"""How results look at a prompt and in a notebook. Long things are cut short, and users' text is always escaped."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, SupportsIndex, TypeVar, overload

import msgspec
from msgspec.structs import asdict

from kbbuilder.records.passages import Piece, legible

T = TypeVar("T")

MAX_ROWS = 25
MAX_CELL = 800
_COLOURS = {"head": "#cfe3ff", "tail": "#ffe2b0"}


class Displayed:
    """Gives a record a short `repr` and a table in a notebook."""

    __slots__ = ()

    def _glance(self) -> Mapping[str, object]:
        """What its line in a table of such records shows."""
        return _fields(self)

    def __repr__(self) -> str:
        shown = (f"{name}={_brief(value)}" for name, value in _fields(self).items() if value is not None)
        return f"{type(self).__name__}({', '.join(shown)})"

    def _repr_html_(self) -> str:
        return _output(_html(_fields(self)))


class Table(list[T]):
    """A list of results that shows as a table in a notebook. `pandas.DataFrame(table.rows())` makes a data frame."""

    def rows(self) -> list[dict[str, Any]]:
        """Each result as a flat dict of plain values."""
        return [record.row() if hasattr(record, "row") else _flat(record) for record in self]

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Table[T]": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "T | Table[T]":
        return Table(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def __repr__(self) -> str:
        return "[" + ",\n ".join([*map(repr, self[:MAX_ROWS]), *_more(self)]) + "]"

    def _repr_html_(self) -> str:
        return _output(_html(self) if self else "No results")


def shortened(text: str) -> str:
    return legible(text if len(text) <= MAX_CELL else text[:MAX_CELL] + "…")


def chance(confidence: float) -> str:
    """Only certainty is shown as 1.00.

    >>> chance(0.998), chance(1)
    ('0.99', '1.00')
    """
    return f"{confidence if confidence == 1 else min(confidence, 0.99):.2f}"


def _fields(record: Any) -> dict[str, Any]:
    return asdict(record)


def _flat(record: object) -> dict[str, Any]:
    row = {}
    for name, value in _fields(record).items():
        if isinstance(value, msgspec.Struct):
            inner = value.row() if hasattr(value, "row") else _flat(value)
            row.update({f"{name}_{key}": each for key, each in inner.items()})
        else:
            row[name] = msgspec.to_builtins(value)
    return row


def _brief(value: object) -> str:
    if isinstance(value, list | tuple) and value and isinstance(value[0], msgspec.Struct):
        return f"<{len(value):,} {type(value[0]).__name__}>"
    if isinstance(value, msgspec.Struct):
        return repr(value)
    short = reprlib.Repr()
    short.maxstring = 60
    return short.repr(value)


def _more(items: Sequence[object]) -> list[str]:
    return [f"… and {len(items) - MAX_ROWS:,} more"] if len(items) > MAX_ROWS else []


def _output(html: str) -> str:
    """The classes stop a notebook from reading "$2 million to $3 million" as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _html(value: object) -> str:
    match value:
        case Piece(text, role) if role:
            return f'<mark title="{role}" style="background:{_COLOURS[role]};color:#000">{_html(text)}</mark>'
        case Piece(text, _):
            return _html(text)
        case [Piece(), *_]:
            return "".join(map(_html, value))
        case [msgspec.Struct(), *_]:
            lines = [each._glance() if isinstance(each, Displayed) else _fields(each) for each in value[:MAX_ROWS]]
            names = [name for name in lines[0] if not all(_is_blank(line.get(name)) for line in lines)]
            rows = [_row("th", names), *(_row("td", map(line.get, names)) for line in lines)]
            return f"<table>{''.join(rows)}</table>{''.join(_more(value))}"
        case msgspec.Struct():
            return _html(value._glance() if isinstance(value, Displayed) else _fields(value))
        case Mapping():
            rows = [_row("td", item) for item in value.items() if not _is_blank(item[1])]
            return f"<table>{''.join(rows)}</table>"
        case [*_]:
            return ", ".join([*map(_html, value[:MAX_ROWS]), *_more(value)])
    return "" if value is None else escape(shortened(str(value)))


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{_html(cell)}</{tag}>' for cell in cells) + "</tr>"


def _is_blank(value: object) -> bool:
    return value is None or value in ("", (), [], {})
