"""Rows with named cells, whichever format they came in. Names match in any case and with any punctuation.

A row costs a kilobyte as objects, however short it is, so rows are not kept: each pass parses the text again.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.sources.characters import one_line

MAX_ROWS = 5_000_000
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


@dataclass(frozen=True)
class Rows:
    """Rows that are made anew for each pass."""

    make: Callable[[], Iterator[Row]]

    def __iter__(self) -> Iterator[Row]:
        return self.make()


@dataclass
class Table:
    columns: dict[str, str] = field(default_factory=dict)
    """Each name as it is written, by its key."""
    rows: Iterable[Row] = ()
    sheet: str | None = None

    def find(self, keys: Iterable[str]) -> str | None:
        """The first of these that is a column."""
        return next((key for key in keys if key in self.columns), None)

    def first_row(self) -> Row | None:
        return next(iter(self.rows), None)

    def id_reader(self, column: str | None) -> Callable[[Row], str]:
        """Gives a row's id. A data frame writes 12 as 12.0 once its column has a gap, and it is the same id."""
        ids = (row.value(column) for row in self.rows) if column else ()
        suffix = ".0" if all(re.fullmatch(r"\d+\.0", own_id) for own_id in ids if own_id) else ""
        return lambda row: row.value(column).removesuffix(suffix)

    def list_columns(self) -> str:
        names = [repr(name[:40]) for name in self.columns.values()]
        return ", ".join(names[:_MAX_COLUMNS_LISTED] + ["..."] * (len(names) > _MAX_COLUMNS_LISTED)) or "none"


def check_count(count: int, what: str) -> None:
    if count > MAX_ROWS:
        raise InputError(f"it has more than the limit of {MAX_ROWS:,} {what}; split it")


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """
    >>> key(" Published_At"), key("#")
    ('publishedat', '#')
    """
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()
