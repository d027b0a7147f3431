"""A program's own strings, dicts and data frames as documents. Dicts and rows are read like a JSON file."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from os import PathLike
from tempfile import TemporaryFile
from typing import IO, Any

from kbbuilder.errors import InputError, UsageError, needing_extra
from kbbuilder.records import Document, Refusal
from kbbuilder.records.plain_values import plain_value
from kbbuilder.sources.articles import Article
from kbbuilder.sources.characters import with_line_feeds
from kbbuilder.sources.identity import Origin, Record, record_documents
from kbbuilder.sources.json_tables import records_table
from kbbuilder.sources.options import ReadOptions
from kbbuilder.sources.rows import table_records

Given = Document | str | Mapping[str, Any]

_KEYWORDS = {
    "--text-column": "text_column=",
    "--id-column": "id_column=",
    "--day-first": "day_first=True",
    "--month-first": "day_first=False",
}


def read_objects(given: Given | Iterable[Given], options: ReadOptions) -> Iterator[Document | Refusal]:
    """`given` is read once. Finding the columns takes several passes, so the records wait in a temporary file."""
    if not (isinstance(options.source, str) and options.source.strip()):
        raise UsageError(f"the source must be a name, such as 'crm', and not {options.source!r}")
    return _read(_items(given), options.source, options)


def _read(items: Iterable[object], source: str, options: ReadOptions) -> Iterator[Document | Refusal]:
    with TemporaryFile("w+", encoding="ascii") as texts, TemporaryFile("w+", encoding="ascii") as rows:
        for number, item in enumerate(items, 1):
            place = f"record {number}"
            if isinstance(item, Document):
                yield item
            elif (fields := _fields(item)) is not None:
                print(json.dumps([place, plain_value(fields)]), file=rows)
            elif isinstance(item, str) or (not isinstance(item, bytes) and plain_value(item) is None):
                print(json.dumps([place, plain_value(item) or ""]), file=texts)
            else:
                yield Refusal(source, f"its type is {type(item).__name__}; give a string, a dict or a Document", place)
        try:
            records = table_records([records_table(lambda: _stored(rows))], source, options)
        except InputError as error:
            message = re.sub("|".join(_KEYWORDS), lambda option: _KEYWORDS[option[0]], str(error))
            raise InputError(f"{source}: {message}") from None
        strings = (Record(place, Article(with_line_feeds(text))) for place, text in _stored(texts))
        yield from record_documents(chain(strings, records), Origin(None, source, unfiled_name=source))


def _stored(file: IO[str]) -> Iterator[Any]:
    file.seek(0)
    yield from map(json.loads, file)


def _items(given: Any) -> Iterable[object]:
    if isinstance(given, Document | str | Mapping):
        return [given]
    if hasattr(given, "itertuples"):  # pandas. An index with no name holds only row numbers.
        named = [name for name in given.index.names if name is not None and name not in given.columns]
        frame = given.reset_index(named) if named else given
        return (dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False, name=None))
    if hasattr(given, "__arrow_c_stream__") and hasattr(given, "columns"):
        with needing_extra("parquet"):
            from pyarrow import RecordBatchReader

        return (row for batch in RecordBatchReader.from_stream(given) for row in batch.to_pylist())
    if isinstance(given, PathLike):
        raise UsageError(f"{given} is a path; `ingest` reads files, and `ingest_documents` takes their text")
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise UsageError(f"expected strings, dicts, Documents or a data frame, not {type(given).__name__}")
    return given


def _fields(item: Any) -> dict[str, object] | None:
    """Of a dict, a named tuple, or a row from pandas or a database."""
    fields = item._asdict() if hasattr(item, "_asdict") else item
    return dict(fields) if hasattr(fields, "keys") else None
