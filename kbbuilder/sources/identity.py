"""Gives articles their identity, which does not depend on their order in a file or, where avoidable, their content.

It is a record's URL; else its source and its own id; else its source and its text. For a whole file it is the path.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec

from kbbuilder.records import MAX_DOCUMENT_CHARS, Document, Refusal, digest
from kbbuilder.sources.articles import Article
from kbbuilder.sources.characters import storable
from kbbuilder.sources.files import STDIN
from kbbuilder.sources.metadata import joined

log = logging.getLogger(__name__)

TOO_LONG = f"its text is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters; split it"
MAX_NAMED_REFUSALS = 10_000
"""Of one file's records. The rest are counted."""
_DECODER = msgspec.msgpack.Decoder(Document)


class Record(NamedTuple):
    """One of the many articles of a file."""

    place: str
    article: Article
    id: str = ""
    fault: str | None = None


@dataclass(frozen=True)
class Origin:
    path: Path | None
    """None for standard input, and for a program's own records."""
    feed: str | None
    unfiled_name: str = STDIN
    """What messages call an input that has no path."""

    @property
    def name(self) -> str:
        return storable(str(self.path or self.unfiled_name))

    @property
    def source(self) -> str:
        return storable(self.feed) if self.feed else self.name

    @property
    def is_anonymous(self) -> bool:
        """Whether nothing ties this input to an earlier one, so that it must replace none."""
        return not (self.feed or self.path)

    @property
    def file_id(self) -> str | None:
        return digest("file", str(self.path)) if self.path else None


def whole_document(article: Article, origin: Origin) -> Document | Refusal:
    if origin.file_id is None:
        kb_id, name = _identity(Record("", Article(article.text)), origin)
    else:
        kb_id, name = origin.file_id, origin.name
    if fault := _fault(article):
        return Refusal(origin.name, fault, kb_id=kb_id)
    return _document(kb_id, name, origin, article)


def record_documents(records: Iterable[Record], origin: Origin) -> Iterator[Document | Refusal]:
    """Copies are one document, with the metadata of all. Different records with one identity are all kept.

    Only the last record shows which those are, so the documents wait in a nameless temporary file.
    """
    with closing(sqlite3.connect("", check_same_thread=False)) as store:
        store.execute("CREATE TABLE claims (kb_id, id, version, document, UNIQUE (kb_id, id, version))")
        store.create_function("as_one", 2, _as_one)
        refused = 0
        for item in (_record_document(record, origin) for record in records):
            if isinstance(item, Document):
                claim = item.kb_id, item.id, item.version, msgspec.msgpack.encode(item)
                store.execute(
                    "INSERT INTO claims VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE "
                    "SET document = as_one(document, excluded.document) WHERE document <> excluded.document",
                    claim,
                )
            elif (refused := refused + 1) <= MAX_NAMED_REFUSALS:
                yield item
        if refused > MAX_NAMED_REFUSALS:
            yield Refusal(origin.name, f"{refused - MAX_NAMED_REFUSALS:,} more of its records could not be read")
        store.execute("CREATE TABLE shared AS SELECT kb_id, min(id) AS id FROM claims GROUP BY 1 HAVING count(*) > 1")
        shared, example = store.execute("SELECT count(*), min(id) FROM shared").fetchone()
        if shared:
            message = "%s: different records share a URL, id or text (%d cases, such as %r). All of them are kept."
            log.warning(message, origin.name, shared, example)

        def stored(condition: str) -> Iterator[Document]:
            return (_DECODER.decode(packed) for (packed,) in store.execute(f"SELECT document FROM claims {condition}"))

        yield from stored("WHERE kb_id NOT IN (SELECT kb_id FROM shared) ORDER BY rowid")
        rivals = stored("WHERE kb_id IN (SELECT kb_id FROM shared) ORDER BY kb_id, id, version")
        for _, group in groupby(rivals, lambda document: document.kb_id):
            yield from _told_apart(group)


def _as_one(packed: bytes, copy: bytes) -> bytes:
    one, other = _DECODER.decode(packed), _DECODER.decode(copy)
    return msgspec.msgpack.encode(msgspec.structs.replace(one, metadata=joined(one.metadata, other.metadata)))


def _record_document(record: Record, origin: Origin) -> Document | Refusal:
    if record.fault:
        return Refusal(origin.name, record.fault, record.place)
    kb_id, name = _identity(record, origin)
    if fault := _fault(record.article):
        return Refusal(origin.name, fault, record.place, kb_id)
    return _document(kb_id, name, origin, record.article)


def _identity(record: Record, origin: Origin) -> tuple[str, str]:
    """The `kb_id`, and the id that people see."""
    source, text, url = origin.feed or str(origin.path or STDIN), record.article.text, record.article.url
    if url:
        return digest("url", url), record.id or url
    if record.id:
        return digest("record", source, record.id, *([text] if origin.is_anonymous else [])), record.id
    return digest("record text", source, text), f"{origin.source}#{digest(text, length=10)}"


def _told_apart(rivals: Iterator[Document]) -> Iterator[Document]:
    """One keeps the shared identity, so that it replaces what was stored under it before there were several."""
    yield (first := next(rivals))
    for before, document in pairwise(chain([first], rivals)):
        mark = document.version if document.id == before.id else None
        yield msgspec.structs.replace(document, kb_id=digest("rival", document.kb_id, document.id, mark))


def _fault(article: Article) -> str | None:
    if len(article.text) > MAX_DOCUMENT_CHARS:
        return TOO_LONG
    return None if article.text.replace("\0", " ").strip() else "it has no text"


def _document(kb_id: str, name: str, origin: Origin, article: Article) -> Document:
    return Document(
        kb_id,
        name,
        origin.source,
        storable(article.text),
        title=article.title,
        date=article.date,
        url=article.url,
        pages=article.pages,
        tags=article.tags,
        fully_tagged=article.fully_tagged,
        metadata=article.metadata,
    )
