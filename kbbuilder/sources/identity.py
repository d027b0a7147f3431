"""Gives articles their identity, which does not depend on their order in a file or, where avoidable, their content.

It is a record's URL; else its source and its own id; else its source and its text. For a whole file it is the path.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec

from kbbuilder.records import MAX_DOCUMENT_CHARS, Document, Refusal, digest
from kbbuilder.sources.articles import Article
from kbbuilder.sources.characters import storable
from kbbuilder.sources.files import STDIN

log = logging.getLogger(__name__)

TOO_LONG = f"its text is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters; split it"


class Record(NamedTuple):
    """One of the many articles of a file."""

    place: str
    article: Article
    id: str = ""
    fault: str | None = None


@dataclass(frozen=True)
class Origin:
    path: Path | None
    """None for standard input."""
    feed: str | None

    @property
    def name(self) -> str:
        return storable(str(self.path or STDIN))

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


def record_documents(records: Sequence[Record], origin: Origin) -> Iterator[Document | Refusal]:
    """Exact copies are one document. Different records with one identity are all kept."""
    claims: defaultdict[str, dict[tuple[str, Article], Document]] = defaultdict(dict)
    for record in records:
        if record.fault:
            yield Refusal(origin.name, record.fault, record.place)
            continue
        kb_id, name = _identity(record, origin)
        if fault := _fault(record.article):
            yield Refusal(origin.name, fault, record.place, kb_id)
        else:
            claims[kb_id][name, record.article] = _document(kb_id, name, origin, record.article)
    if shared := [next(iter(rivals.values())).id for rivals in claims.values() if len(rivals) > 1]:
        message = "%s: different records share a URL, id or text (%d cases, such as %r). All of them are kept."
        log.warning(message, origin.name, len(shared), shared[0])
    for rivals in claims.values():
        yield from _told_apart(list(rivals.values()))


def _identity(record: Record, origin: Origin) -> tuple[str, str]:
    """The `kb_id`, and the id that people see."""
    source, text, url = origin.feed or str(origin.path or STDIN), record.article.text, record.article.url
    if url:
        return digest("url", url), record.id or url
    if record.id:
        return digest("record", source, record.id, *([text] if origin.is_anonymous else [])), record.id
    return digest("record text", source, text), f"{origin.source}#{digest(text, length=10)}"


def _told_apart(rivals: list[Document]) -> Iterator[Document]:
    """One keeps the shared identity, so that it replaces what was stored under it before there were several."""
    if len(rivals) > 1:
        rivals.sort(key=lambda document: (document.id, document.version))
    yield rivals[0]
    for before, document in pairwise(rivals):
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
    )
