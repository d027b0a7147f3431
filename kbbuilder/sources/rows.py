"""The rows of a file's tables as records, one document to a row."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain

from kbbuilder.errors import InputError
from kbbuilder.sources.articles import Article, url_in
from kbbuilder.sources.characters import with_line_feeds
from kbbuilder.sources.columns import Columns, find_columns, own_columns, text_in
from kbbuilder.sources.dates import is_day_first, iso_date
from kbbuilder.sources.identity import Record
from kbbuilder.sources.metadata import metadata_from
from kbbuilder.sources.options import ReadOptions
from kbbuilder.sources.own_output import OwnOutput, refuse_own_table
from kbbuilder.sources.tables import Table

log = logging.getLogger(__name__)

_SENTENCE_WORDS = 6


def table_records(tables: Sequence[Table], name: str, options: ReadOptions) -> Iterator[Record]:
    """A sheet with no text column, or one that kbbuilder wrote, is left out, provided that another has text.

    Whatever refuses the whole file does so here, before the first record is made.
    """
    usable: list[tuple[Table, Columns]] = []
    unusable: list[tuple[Table, InputError]] = []
    for table in tables:
        try:
            refuse_own_table(table.columns)
            if table.columns or table.first_row():
                usable.append((table, find_columns(table, options)))
        except InputError as error:
            if not table.columns and (first := table.first_row()):
                raise InputError(f"{first.place}: {first.fault}") from None
            unusable.append((table, error))
    if unusable and not usable:
        # Beside an export, such sheets are a person's sums of it.
        raise next((error for _, error in unusable if isinstance(error, OwnOutput)), unusable[0][1])
    unread = []
    for table, reason in unusable:
        if not options.text_column and not isinstance(reason, OwnOutput) and _has_sentences(table):
            unread.append(Record(f"sheet {table.sheet!r}", Article(""), fault=str(reason)))
        else:
            log.warning("%s: skipped the sheet %r: %s.", name, table.sheet, reason)
    return chain(
        unread, *(_records(table, columns, name, _day_first(table, columns, options)) for table, columns in usable)
    )


def _has_sentences(table: Table) -> bool:
    return any(text_in(value).count(" ") >= _SENTENCE_WORDS for row in table.rows for value in row.cells.values())


def _day_first(table: Table, columns: Columns, options: ReadOptions) -> bool | None:
    if options.day_first is None and columns.date:
        return is_day_first((row.place, row.value(columns.date)) for row in table.rows)
    return options.day_first


def _records(table: Table, columns: Columns, name: str, day_first: bool | None) -> Iterator[Record]:
    id_of, own = table.id_reader(columns.id), own_columns(table, columns)
    unread, example = 0, None
    for row in table.rows:
        written = row.value(columns.date)
        date = iso_date(written, day_first) if written else None
        if written and not date:
            unread, example = unread + 1, example or (written, row.place)
        text = with_line_feeds(text_in(row.cells.get(columns.text)))
        cells = ((column, cell) for column, cell in row.cells.items() if column in own)
        metadata = metadata_from(
            {own[column]: cell for column, cell in cells if not isinstance(cell, str) or row.value(column)}
        )
        article = Article(
            text, row.string(columns.title) or None, date, url_in(row.string(columns.url)), metadata=metadata
        )
        yield Record(row.place, article, id_of(row), row.fault)
    if example:
        message = "%s: left out dates that could not be read (%d, such as %.40r in %s). Write them as 2024-01-31."
        log.warning(message, name, unread, *example)
