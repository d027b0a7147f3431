"""A graph format describes each entity and document once, and there may be more of them than memory holds."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager


@contextmanager
def first_sightings() -> Iterator[Callable[[str], bool]]:
    """A test of whether a key is new. SQLite keeps the keys in a small cache and a nameless temporary file.

    >>> with first_sightings() as is_new:
    ...     [is_new(key) for key in "aba"]
    [True, True, False]
    """
    with closing(sqlite3.connect("")) as store:
        store.execute("CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID")
        yield lambda key: store.execute("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount == 1
