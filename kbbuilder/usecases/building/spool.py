"""Holds a run's documents in a temporary file, so that memory does not grow with the input."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.msgpack import decode, encode

from kbbuilder.errors import KbError
from kbbuilder.graph.documents import Reference
from kbbuilder.records import Document, digest
from kbbuilder.records.documents import Metadata

_DUE = "due AND NOT EXISTS (SELECT 1 FROM spool later WHERE later.kb_id = s.kb_id AND later.source > s.source)"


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
    versions: dict[str, str]
    """By the source that gave each."""


def own_id(id: str, source: str) -> str:
    """The part of a document's id that stays the same when its file moves.

    >>> own_id("/a.txt", "/a.txt"), own_id("/a.csv#3f", "/a.csv"), own_id("17", "/a.csv")
    ('', '#3f', '17')
    """
    return id.removeprefix(source)


def content_key(id: str, source: str, text: str) -> str:
    return digest(own_id(id, source), text)


class Spool:
    """Of two documents with one identity and one source, it keeps the one added last."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute(
            "CREATE TABLE spool (kb_id, source, version, id, chars, due DEFAULT 1, metadata, document, "
            "UNIQUE (kb_id, source))"
        )
        self._is_keyed = False

    def close(self) -> None:
        self._db.close()

    def add(self, document: Document) -> bool:
        """Returns whether it takes the place of another text."""
        key = document.kb_id, document.source, document.version
        before = self._db.execute(
            "SELECT document FROM spool WHERE kb_id = ? AND source = ? AND version <> ?", key
        ).fetchone()
        self._db.execute(
            "INSERT INTO spool (kb_id, source, version, id, chars, metadata, document) VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (kb_id, source) DO UPDATE SET version = excluded.version, id = excluded.id, "
            "chars = excluded.chars, metadata = excluded.metadata, document = excluded.document",
            (*key, document.id, len(document.text), encode(document.metadata), encode(document)),
        )
        return before is not None and decode(before[0], type=Document).text != document.text

    def discard(self, kb_id: str, version: str) -> None:
        self._db.execute("DELETE FROM spool WHERE kb_id = ? AND version = ?", (kb_id, version))

    def __contains__(self, kb_id: str) -> bool:
        return self._db.execute("SELECT 1 FROM spool WHERE kb_id = ?", (kb_id,)).fetchone() is not None

    def entry(self, kb_id: str) -> Entry:
        return Entry(kb_id, dict(self._db.execute("SELECT source, version FROM spool WHERE kb_id = ?", (kb_id,))))

    def pages(self, size: int = 5000) -> Iterator[list[Entry]]:
        after = ""
        query = "SELECT DISTINCT kb_id FROM spool WHERE kb_id > ? ORDER BY kb_id LIMIT ?"
        while ids := self._db.execute(query, (after, size)).fetchall():
            yield [self.entry(kb_id) for (kb_id,) in ids]
            (after,) = ids[-1]

    def versions(self, kb_id: str) -> dict[str, Document]:
        rows = self._db.execute("SELECT version, document FROM spool WHERE kb_id = ? ORDER BY source", (kb_id,))
        return {version: decode(packed, type=Document) for version, packed in rows}

    def metadata(self, kb_id: str) -> dict[str, Metadata]:
        """By the source that gave it."""
        rows = self._db.execute("SELECT source, metadata FROM spool WHERE kb_id = ?", (kb_id,))
        return {source: decode(packed) for source, packed in rows}

    def settle(self, kb_id: str) -> None:
        """Mark a document as needing no parse."""
        self._db.execute("UPDATE spool SET due = 0 WHERE kb_id = ?", (kb_id,))

    def bring_forward(self, kb_id: str, source: str) -> None:
        """Make a document the first that is due."""
        first = "(SELECT min(rowid) - 1 FROM spool)"
        self._db.execute(f"UPDATE spool SET rowid = {first} WHERE kb_id = ? AND source = ?", (kb_id, source))

    def workload(self) -> tuple[int, int]:
        """How many documents are due, and how many characters."""
        documents, chars = self._db.execute(f"SELECT count(*), total(chars) FROM spool s WHERE {_DUE}").fetchone()
        return documents, int(chars)

    def due(self) -> Iterator[Document]:
        """For each identity that is not settled, the document of the source that sorts last."""
        for (packed,) in self._db.execute(f"SELECT document FROM spool s WHERE {_DUE} ORDER BY rowid"):
            yield decode(packed, type=Document)

    def lengths_from_files(self) -> list[int]:
        """Of the documents that are due."""
        query = f"SELECT DISTINCT chars FROM spool s WHERE {_DUE} AND substr(source, 1, 1) = ?"
        return [chars for (chars,) in self._db.execute(query, (os.sep,))]

    def due_with(self, content: str) -> list[Reference]:
        """The documents from files that are due and have this `content_key`."""
        return self._keyed("content = ?", content)

    def has_due(self, own: str) -> bool:
        """Whether a document from any file is due and has this `own_id`."""
        return bool(self._keyed("own_id = ? LIMIT 1", own))

    def due_as(self, source: str, own: str) -> list[Reference]:
        """The documents of this file that are due and have this `own_id`."""
        return self._keyed("source = ? AND own_id = ?", source, own)

    def _keyed(self, condition: str, *values: str) -> list[Reference]:
        """Few runs find that a file has vanished, so the keys are made when first asked for."""
        if not self._is_keyed:
            self._db.execute("CREATE TABLE keys (kb_id, id, source, own_id, content)")
            for each in self.due():
                if each.source.startswith(os.sep):
                    keys = own_id(each.id, each.source), content_key(each.id, each.source, each.text)
                    self._db.execute(
                        "INSERT INTO keys VALUES (?, ?, ?, ?, ?)", (each.kb_id, each.id, each.source, *keys)
                    )
            self._db.execute("CREATE INDEX by_content ON keys (content)")
            self._db.execute("CREATE INDEX by_id ON keys (own_id, source)")
            self._is_keyed = True
        return [
            Reference(*row) for row in self._db.execute(f"SELECT kb_id, id, source FROM keys WHERE {condition}", values)
        ]
