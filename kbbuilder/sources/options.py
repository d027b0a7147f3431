"""What a user can say about files that do not speak for themselves. Every option applies to every file of a run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    source: str | None = None
    """The name of a feed, which stands for the file in the identity of its records."""
    text_column: str | None = None
    id_column: str | None = None
    format: str | None = None
    """One of `FORMATS` or a suffix, in place of what each file's name says."""
    encoding: str | None = None
    day_first: bool | None = None
    """Whether 01/02/2024 is in February. None leaves it to the other dates of the column."""
