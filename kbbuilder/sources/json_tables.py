"""JSON and JSON Lines as tables, whichever of the two the suffix promised.

A nested field is a column named by its path ("meta.url"). A bare string is a record with only a text.
"""

import json
from collections.abc import Collection, Iterator

from kbbuilder.errors import InputError
from kbbuilder.sources.characters import lines_of
from kbbuilder.sources.tables import Row, Table, key

_MAX_DEPTH = 4
_COLLECTIONS = {"articles", "data", "docs", "documents", "entries", "hits", "items", "records", "results", "rows"}
_DECODER = json.JSONDecoder(strict=False)


def json_table(text: str, wanted: Collection[str], *, by_line: bool) -> Table:
    table = Table()
    try:
        whole = _parse(text)
    except InputError:
        first = next(lines_of(text.lstrip()), "").strip()
        if first in ("[", "{") or not (by_line or _is_json(first)):
            raise
        for number, line in enumerate(lines_of(text), 1):
            if line.strip():
                try:
                    _add(table, f"line {number}", _parse(line.rstrip()))
                except InputError as error:
                    table.rows.append(Row(f"line {number}", {}, str(error)))
        if not table.columns:
            raise
        return table
    for number, record in enumerate(_records(whole, wanted), 1):
        _add(table, f"record {number}", record)
    return table


def _parse(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        problem = error.msg.removesuffix(" at")
        found = text[error.pos : error.pos + 20]
        raise InputError(f"it is not valid JSON: {problem} at {line}column {error.colno} ({found!r})") from error
    except (RecursionError, ValueError) as error:
        raise InputError("its JSON is nested too deeply, or holds a number of thousands of digits") from error


def _is_json(text: str) -> bool:
    try:
        _parse(text)
    except InputError:
        return False
    return True


def _records(whole: object, wanted: Collection[str]) -> list[object]:
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    fields = dict(_fields(whole))
    lists = {name: value for name, value in fields.items() if isinstance(value, list)}
    collections = [value for name, value in lists.items() if key(name.rpartition(".")[2]) in _COLLECTIONS]
    # An API's reply has a "message" of its own beside the records.
    own = {key(name) for name, value in fields.items() if isinstance(value, str)}
    if own.intersection(wanted) - ({"message"} if collections else set()):
        return [whole]
    if collections or (lists and not any(key(name) in wanted for name in lists)):
        # Splits such as "train" and "test" are all records; a list of the wrapper's own keywords is not.
        with_text = [value for value in lists.values() if any(_has(record, wanted) for record in value)]
        largest = max(collections or lists.values(), key=lambda value: len(str(value)))
        if with_text or collections or len(str(largest)) * 2 > len(str(whole)):
            return [record for value in with_text or [largest] for record in value]
    if whole and all(_has(record, wanted) for record in whole.values()):
        return [{"id": name} | record for name, record in whole.items()]
    return [whole]


def _has(record: object, wanted: Collection[str]) -> bool:
    return isinstance(record, dict) and any(key(name) in wanted for name in record)


def _fields(record: dict[str, object], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if isinstance(value, dict) and depth < _MAX_DEPTH:
            yield from _fields(value, f"{prefix}{name}.", depth + 1)
        else:
            yield prefix + name, value


def _add(table: Table, place: str, record: object) -> None:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        table.rows.append(Row(place, {}, "it is neither an object nor a string"))
        return
    cells: dict[str, object] = {}
    for name, value in sorted(_fields(record), key=lambda field: (len(field[0]), field[0])):
        column = key(name)
        table.columns.setdefault(column, name)
        cells.setdefault(column, value)
    table.rows.append(Row(place, cells))
