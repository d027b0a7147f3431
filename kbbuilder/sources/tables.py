"""Rows with named cells, whichever format they came in. Names match in any case and with any punctuation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from kbbuilder.sources.characters import one_line

_MAX_COLUMNS_LISTED = 30
_NO_VALUE = {"-", "n/a", "#n/a", "nan", "null", "none"}


class Row(NamedTuple):
    place: str
    """Where a person finds it: "line 7", "record 3"."""
    cells: dict[str, object]
    """By the `key` of the column's name."""
    fault: str | None = None
    """Why it could not be read."""

    def string(self, column: str | None) -> str:
        """A cell as one trimmed line, which is empty where there is no such cell or it holds a list."""
        value = self.cells.get(column) if column else None
        if isinstance(value, float):
            return "" if value != value else str(int(value)) if value.is_integer() else str(value)
        if isinstance(value, date):
            return value.isoformat().removesuffix("T00:00:00")
        return "" if value is None or isinstance(value, list | dict) else one_line(str(value))

    def value(self, column: str | None) -> str:
        """As `string`, but empty too for the words that programs write in an empty cell."""
        value = self.string(column)
        return "" if value.lower() in _NO_VALUE else value


@dataclass
class Table:
    columns: dict[str, str] = field(default_factory=dict)
    """Each name as it is written, by its key."""
    rows: list[Row] = field(default_factory=list)
    sheet: str | None = None

    def find(self, keys: Iterable[str]) -> str | None:
        """The first of these that is a column."""
        return next((key for key in keys if key in self.columns), None)

    def ids(self, column: str | None) -> list[str]:
        """Each row's id. A data frame writes 12 as 12.0 once its column has a gap, and it is the same id."""
        ids = [row.value(column) for row in self.rows]
        if all(re.fullmatch(r"\d+\.0", own_id) for own_id in ids if own_id):
            return [own_id.removesuffix(".0") for own_id in ids]
        return ids

    def list_columns(self) -> str:
        names = [repr(name[:40]) for name in self.columns.values()]
        return ", ".join(names[:_MAX_COLUMNS_LISTED] + ["..."] * (len(names) > _MAX_COLUMNS_LISTED)) or "none"


def key(name: str) -> str:
    """
    >>> key(" Published_At"), key("#")
    ('publishedat', '#')
    """
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()
