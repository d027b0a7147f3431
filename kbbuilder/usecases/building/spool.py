"""Holds a run's documents in a temporary file, one for each identity, so that memory does not grow with the input."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from kbbuilder.errors import KbError
from kbbuilder.records import Document


@contextmanager
def temporary_space() -> Iterator[None]:
    """Around work that keeps a temporary SQLite file."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise
        raise KbError(
            f"cannot write a temporary file ({error}). A run needs about as much temporary space as it reads text: "
            "free some disk space, or set TMPDIR to a larger disk. What was committed is safe"
        ) from error


class Entry(NamedTuple):
    kb_id: str
    version: str
    sources: list[str]
    """All that gave this version."""


class Spool:
    """Of two documents with one identity, it keeps that of the source that sorts last, or else the one added last."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE spool (kb_id PRIMARY KEY, version, source, chars, due DEFAULT 1, document)")
        self._db.execute("CREATE TABLE holders (kb_id, version, source, PRIMARY KEY (kb_id, version, source))")

    def close(self) -> None:
        self._db.close()

    def add(self, document: Document) -> None:
        holder = (document.kb_id, document.version, document.source)
        self._db.execute("INSERT OR IGNORE INTO holders VALUES (?, ?, ?)", holder)
        self._db.execute(
            "INSERT INTO spool (kb_id, version, source, chars, document) VALUES (?, ?, ?, ?, ?) ON CONFLICT (kb_id) "
            "DO UPDATE SET version = excluded.version, source = excluded.source, chars = excluded.chars, "
            "document = excluded.document WHERE excluded.source >= source",
            (*holder, len(document.text), msgspec.msgpack.encode(document)),
        )

    def __contains__(self, kb_id: str) -> bool:
        return self._db.execute("SELECT 1 FROM spool WHERE kb_id = ?", (kb_id,)).fetchone() is not None

    def pages(self, size: int = 5000) -> Iterator[list[Entry]]:
        after = ""
        query = (
            "SELECT kb_id, version, (SELECT json_group_array(source) FROM holders h "
            "WHERE h.kb_id = s.kb_id AND h.version = s.version) FROM spool s WHERE kb_id > ? ORDER BY kb_id LIMIT ?"
        )
        while page := [Entry(row[0], row[1], json.loads(row[2])) for row in self._db.execute(query, (after, size))]:
            yield page
            after = page[-1].kb_id

    def settle(self, kb_id: str) -> None:
        """Mark a document as needing no work."""
        self._db.execute("UPDATE spool SET due = 0 WHERE kb_id = ?", (kb_id,))

    def workload(self) -> tuple[int, int]:
        """How many documents are due, and how many characters."""
        documents, chars = self._db.execute("SELECT count(*), total(chars) FROM spool WHERE due").fetchone()
        return documents, int(chars)

    def due(self) -> Iterator[Document]:
        for (packed,) in self._db.execute("SELECT document FROM spool WHERE due ORDER BY rowid"):
            yield msgspec.msgpack.decode(packed, type=Document)
