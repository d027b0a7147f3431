"""Exports with one row or line for each fact: CSV, JSON Lines and Parquet."""

import codecs
import csv
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, BinaryIO

import msgspec

from kbbuilder.errors import needing_extra
from kbbuilder.records.exports import Entry
from kbbuilder.records.passages import legible
from kbbuilder.records.qualifiers import Period

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("head", "relation", "tail", "status"), str),
    "confidence": float,
    "support": int,
    **dict.fromkeys(("title", "sentence", "document", "url"), str),
    "page": int,
    **dict.fromkeys(("inferred_from", "first_reported", "last_reported"), str),
    **dict.fromkeys(("believed", "former", "inferred", "conflict", "imported"), bool),
    **dict.fromkeys(("head_type", "tail_type", "kb_id", "head_id", "tail_id"), str),
    **dict.fromkeys(("head_value", "tail_value", "head_external_id", "tail_external_id"), str),
    **dict.fromkeys(("valid_from", "valid_to", "periods", "date"), str),
    "undated": bool,
    "amount": float,
    "currency": str,
    "share": float,
    "metadata": str,
}
"""The keys of `Entry.row`, with the type of each value that is not None."""

ROW_GROUP = 2_000
# Where the list separator is a semicolon, a spreadsheet ignores these quotes and starts a cell after any ";" or line.
_FORMULA = re.compile(r"^(?=[\t\r]|\s*[-=+@－＝＋＠])|(?<=[;\t\r\n])(?=\"*[-=+@－＝＋＠])")


def spreadsheet_text(text: str) -> str:
    """Text that no spreadsheet takes for a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("a;@b"), spreadsheet_text("a = b; -c")
    ("'=1+1", "a;'@b", 'a = b; -c')
    """
    return _FORMULA.sub("'", legible(text))


def write_csv(entries: Iterable[Entry], file: BinaryIO) -> None:
    """The byte order mark is what makes Excel read it as UTF-8."""
    writer = csv.DictWriter(codecs.getwriter("utf-8-sig")(file), COLUMNS)
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in entry.row().items()} for entry in entries)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return spreadsheet_text(value) if isinstance(value, str) else value


def write_json_lines(entries: Iterable[Entry], file: BinaryIO) -> None:
    for entry in entries:
        line = msgspec.json.encode(_whole(entry)).decode()
        # JSON allows these three in a string, but many readers end a line at them.
        file.write(re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line).encode() + b"\n")


def write_parquet(entries: Iterable[Entry], file: BinaryIO) -> None:
    with needing_extra("parquet"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

    types = {str: pa.string(), float: pa.float64(), int: pa.int64(), bool: pa.bool_()}
    amount = pa.struct({"value": pa.float64(), "currency": pa.string()})
    evidence = pa.struct(
        dict.fromkeys(("document", "sentence"), pa.string())
        | dict.fromkeys(("head", "tail"), pa.list_(pa.int64()))
        | {"confidence": pa.float64(), "sentence_start": pa.int64()}
        | dict.fromkeys(("title", "date", "url"), pa.string())
        | {"page": pa.int64()}
        | dict.fromkeys(("valid_from", "valid_to"), pa.string())
        | {"amount": amount, "share": pa.float64(), "metadata": pa.string()}
    )
    period = pa.struct(dict.fromkeys(Period.__struct_fields__, pa.string()))
    columns = {name: types[kind] for name, kind in COLUMNS.items()}
    columns |= {"amount": amount, "periods": pa.list_(period)}
    schema = pa.schema(columns | dict.fromkeys(("evidence", "path"), pa.list_(evidence)))
    rows = map(_with_metadata_as_text, map(_whole, entries))
    with ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, ROW_GROUP)):
            writer.write_batch(pa.RecordBatch.from_pylist(group, schema))


def _whole(entry: Entry) -> dict[str, Any]:
    fact = entry.fact
    nested = {key: msgspec.to_builtins(getattr(fact, key)) for key in ("amount", "periods", "evidence", "path")}
    return entry.row() | nested | {"metadata": fact.evidence[0].metadata if fact.evidence else {}}


def _with_metadata_as_text(row: dict[str, Any]) -> dict[str, Any]:
    """A column has one type, and each document's metadata has keys and types of its own."""
    for each in (row, *row["evidence"], *row["path"]):
        each["metadata"] = msgspec.json.encode(each["metadata"]).decode() if each["metadata"] else None
    return row
