"""The rows of a file's tables as records, one document to a row."""

import logging
from collections.abc import Sequence

from kbbuilder.errors import InputError
from kbbuilder.sources.articles import Article, url_in
from kbbuilder.sources.characters import with_line_feeds
from kbbuilder.sources.columns import Columns, find_columns, text_in
from kbbuilder.sources.dates import is_day_first, iso_date
from kbbuilder.sources.identity import Record
from kbbuilder.sources.options import ReadOptions
from kbbuilder.sources.own_output import OwnOutput, refuse_own_table
from kbbuilder.sources.tables import Row, Table

log = logging.getLogger(__name__)


def table_records(tables: Sequence[Table], name: str, options: ReadOptions) -> list[Record]:
    """A sheet with no text column, or one that kbbuilder wrote, is left out, provided that another has text."""
    usable: list[tuple[Table, Columns]] = []
    unusable: list[tuple[Table, InputError]] = []
    for table in tables:
        try:
            refuse_own_table(table.columns)
            if table.columns or table.rows:
                usable.append((table, find_columns(table, options)))
        except InputError as error:
            if not table.columns:
                raise InputError(f"{table.rows[0].place}: {table.rows[0].fault}") from None
            unusable.append((table, error))
    if unusable and not usable:
        # Beside an export, such sheets are a person's sums of it.
        raise next((error for _, error in unusable if isinstance(error, OwnOutput)), unusable[0][1])
    for table, reason in unusable:
        log.warning("%s: skipped the sheet %r: %s.", name, table.sheet, reason)
    return [record for table, columns in usable for record in _records(table, columns, name, options)]


def _records(table: Table, columns: Columns, name: str, options: ReadOptions) -> list[Record]:
    records = []
    dates = _dates(table.rows, columns.date, name, options.day_first)
    for row, own_id, date in zip(table.rows, table.ids(columns.id), dates, strict=True):
        text = with_line_feeds(text_in(row.cells.get(columns.text)))
        article = Article(text, row.string(columns.title) or None, date, url_in(row.string(columns.url)))
        records.append(Record(row.place, article, own_id, row.fault))
    return records


def _dates(rows: list[Row], column: str | None, name: str, day_first: bool | None) -> list[str | None]:
    written = [(row.place, row.value(column)) for row in rows]
    if day_first is None:
        day_first = is_day_first(written)
    dates = [iso_date(value, day_first) if value else None for _, value in written]
    if unread := [(value, place) for (place, value), date in zip(written, dates, strict=True) if value and not date]:
        message = "%s: left out dates that could not be read (%d, such as %.40r in %s). Write them as 2024-01-31."
        log.warning(message, name, len(unread), *unread[0])
    return dates
