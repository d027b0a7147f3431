"""Turns paths into documents, one file at a time. A file that cannot be read is refused and stops no other."""

import codecs
import io
import logging
import operator
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from kbbuilder.errors import InputError, UsageError
from kbbuilder.records import Document, Refusal
from kbbuilder.sources.articles import Article, plain_article
from kbbuilder.sources.characters import declared_charset, decode, one_line
from kbbuilder.sources.columns import wanted_columns
from kbbuilder.sources.docx import docx_article
from kbbuilder.sources.files import (
    FORMATS,
    MAX_MARKUP_BYTES,
    broken,
    check_size,
    find_files,
    format_named,
    read_bytes,
    source_of,
    within_memory,
)
from kbbuilder.sources.grids import csv_table, xlsx_tables
from kbbuilder.sources.html import html_article
from kbbuilder.sources.identity import Origin, Record, record_documents, whole_document
from kbbuilder.sources.json_tables import json_table
from kbbuilder.sources.markdown import markdown_article
from kbbuilder.sources.options import ReadOptions
from kbbuilder.sources.own_output import OwnOutput, refuse_own_text
from kbbuilder.sources.pdf import pdf_article
from kbbuilder.sources.routes import Routes
from kbbuilder.sources.rows import table_records
from kbbuilder.sources.tables import key
from kbbuilder.sources.tagged import conll_content, docbin_records, is_conll

log = logging.getLogger(__name__)

CrashGuard = Callable[[Callable[[bytes], Any], bytes], Any]
"""Calls a reader whose native code a broken file could crash."""

_ONE_DOCUMENT = ("text", "markdown", "html", "pdf", "docx")
_JSON_OPENING = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|\]\s*$|"[^\n]*"\s*[,\]]))')
_HTML_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|article|div|h1|p)\b", re.I)


@dataclass(frozen=True)
class Listing:
    """Every record that this source now holds has been yielded, or refused with its `kb_id`."""

    source: str
    is_output: bool = False
    """It is a file that kbbuilder wrote, so whatever it once gave is no document."""


def read(
    paths: Sequence[str | Path], options: ReadOptions | None = None, guard: CrashGuard = operator.call
) -> Iterator[Document | Refusal | Listing | Routes]:
    """The documents of files, folders and standard input ("-"), in the order of their paths, standard input last.

    The `Routes` of the files that were reached through links come first.
    The files of a feed share one `Listing`, at the very end. A source gets none if an unidentified part of it was
    refused, since a record that seems to be missing may be in that part.
    """
    options = options or ReadOptions()
    format = format_named(options.format) if options.format else None
    if options.encoding:
        try:
            codecs.lookup(options.encoding)
        except LookupError:
            raise UsageError(f"There is no encoding {options.encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    files, unreadable = find_files([path for path in paths if path != "-"], format)
    inputs: list[tuple[Path | None, str | None]] = [(file.path, file.format) for file in files]
    inputs += [(None, format)] * ("-" in paths)
    routes = [Routes(source_of(file.path), file.routes) for file in files if file.routes and not options.source]
    return chain(routes, _read_all(inputs, unreadable, set(map(source_of, paths)), options, guard))


def _read_all(
    inputs: Sequence[tuple[Path | None, str | None]],
    unreadable: list[Refusal],
    named: set[str],
    options: ReadOptions,
    guard: CrashGuard,
) -> Iterator[Document | Refusal | Listing]:
    yield from unreadable
    feed: Listing | None = None
    feed_is_whole = not unreadable
    for path, format in inputs:
        origin = Origin(path, options.source)
        try:
            items, has_records = _read_one(origin, format, options, guard)
        except OwnOutput as output:
            if origin.name in named:
                yield Refusal(origin.name, str(output), kb_id=origin.file_id)
            else:
                log.info("Passed over %s: it is %s that kbbuilder wrote.", origin.name, output.kind)
            if origin.path:
                yield Listing(origin.name, is_output=True)
            continue
        is_whole = True
        for item in items:
            is_whole &= item.kb_id is not None
            yield item
        feed_is_whole &= is_whole
        if has_records and origin.feed:
            feed = Listing(origin.source)
        elif has_records and is_whole and not origin.is_anonymous:
            yield Listing(origin.source)
    if feed and feed_is_whole:
        yield feed


def _read_one(
    origin: Origin, format: str | None, options: ReadOptions, guard: CrashGuard
) -> tuple[Iterator[Document | Refusal], bool]:
    """What an input holds, and whether that is records."""
    try:
        if origin.path and origin.path.is_file() and not format:
            raise InputError(f"its suffix is of no known format; give --format one of {', '.join(FORMATS)}")
        with within_memory():
            content = _content(read_bytes(origin.path), format, origin.name, options, guard)
    except OwnOutput:
        raise
    except InputError as error:
        kb_id = origin.file_id if format in _ONE_DOCUMENT else None
        return iter([Refusal(origin.name, one_line(str(error)), kb_id=kb_id)]), False
    if isinstance(content, Article):
        document = whole_document(content, origin)
        unread = [Refusal(origin.name, reason, kb_id=document.kb_id) for reason in content.unread]
        return iter([document, *unread]), False
    return record_documents(content, origin), True


def _content(
    data: bytes, format: str | None, name: str, options: ReadOptions, guard: CrashGuard
) -> Article | Iterable[Record]:
    wanted = wanted_columns(options)
    match format or _binary_format(data):
        case "pdf":
            article: Article = guard(pdf_article, data)
            return article
        case "docx":
            return docx_article(data)
        case "docbin":
            return docbin_records(data)
        case "xlsx":
            return table_records(xlsx_tables(data, wanted), name, options)
        case "text" | "markdown" | "html":
            check_size(len(data), limit=MAX_MARKUP_BYTES)
    text = decode(data, options.encoding, declared=declared_charset(data) if format in ("html", None) else None)
    if not text or text.isspace():
        raise InputError("it is empty")
    refuse_own_text(text)
    match format or _text_format(text, wanted):
        case "csv":
            return table_records([csv_table(text, wanted)], name, options)
        case "json" | "jsonl":
            return table_records([json_table(text, wanted, by_line=format != "json")], name, options)
        case "markdown":
            return markdown_article(text, options.day_first)
        case "html":
            return html_article(text, options.day_first)
    # Tagged corpora are usually called train.txt.
    return conll_content(text) if format == "conll" or (not options.format and is_conll(text)) else plain_article(text)


def _binary_format(data: bytes) -> str | None:
    """The format of what came through a pipe, if it has a signature."""
    if data.startswith(b"PK\x03\x04"):
        with broken("an Office file"):
            names = zipfile.ZipFile(io.BytesIO(data)).namelist()
        return "xlsx" if "xl/workbook.xml" in names else "docx"
    return "pdf" if data.startswith(b"%PDF-") else None


def _text_format(text: str, wanted: Sequence[str]) -> str:
    """The format of text that came through a pipe."""
    opening = text[:4096]
    if _JSON_OPENING.match(opening):
        return "json"
    if _HTML_OPENING.match(opening):
        return "html"
    names = re.split(r"[,;\t|]", opening.partition("\n")[0])
    is_header = len(names) > 1 and all(len(name.split()) <= 3 for name in names)
    return "csv" if is_header and any(key(name) in wanted for name in names) else "text"
