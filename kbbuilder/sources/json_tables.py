"""JSON and JSON Lines as tables, whichever of the two the suffix promised.

A nested field is a column named by its path ("meta.url"). A bare string is a record with only a text.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from kbbuilder.errors import InputError
from kbbuilder.sources.characters import lines_of
from kbbuilder.sources.tables import MAX_ROWS, Row, Rows, Table, check_count, key

_MAX_DEPTH = 4
_COLLECTIONS = {"articles", "data", "docs", "documents", "entries", "hits", "items", "records", "results", "rows"}
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[ \t\n\r]*")
_OPENS_A_VALUE = re.compile(r'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+"?)*+(?:[,\[{]|\Z)', re.DOTALL)


def json_table(text: str, wanted: Collection[str], *, by_line: bool) -> Table:
    try:
        if text.startswith("[", _after_space(text, 0)):
            return records_table(lambda: _numbered(_elements(text)))
        records = _records(_parse(text), wanted)
    except InputError:
        first = next(filter(None, map(str.strip, lines_of(text))), "")
        if first in ("[", "{") or not (by_line or _is_json(first)):
            raise
        check_count(text.count("\n"), "lines")
        if not (table := records_table(lambda: _lines(text))).columns:
            raise
        return table
    return records_table(lambda: _numbered(records))


def records_table(records: Callable[[], Iterable[tuple[str, object]]]) -> Table:
    """Makes one pass at once, which finds the columns and any error in the JSON."""
    columns: dict[str, str] = {}
    for _, record in records():
        for name, _ in _named_values(record):
            columns.setdefault(key(name), name)
    return Table(columns, Rows(lambda: (_row(place, record) for place, record in records())))


def _numbered(records: Iterable[object]) -> Iterator[tuple[str, object]]:
    for number, record in enumerate(records, 1):
        check_count(number, "records")
        yield f"record {number}", record


def _lines(text: str) -> Iterator[tuple[str, object]]:
    """Each line's value, or the error that it gave."""
    for number, line in enumerate(lines_of(text), 1):
        if line.strip():
            try:
                yield f"line {number}", _parse(line.rstrip())
            except InputError as error:
                yield f"line {number}", error


def _elements(text: str) -> Iterator[object]:
    """The values of the list that is the whole text, one at a time."""
    with _explained(text):
        place = _after_space(text, text.index("[") + 1)
        is_last = text.startswith("]", place)
        while not is_last:
            value, end = _DECODER.raw_decode(text, place)
            yield value
            place = _after_space(text, end)
            if not (is_last := text.startswith("]", place)):
                if not text.startswith(",", place):
                    raise json.JSONDecodeError("Expecting ',' delimiter", text, place)
                place = _after_space(text, place + 1)
        if (end := _after_space(text, place + 1)) < len(text):
            raise json.JSONDecodeError("Extra data", text, end)


def _after_space(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def _parse(text: str) -> object:
    if len(text) > MAX_ROWS and sum(map(text.count, ",[{")) > MAX_ROWS:
        check_count(sum(1 for _ in islice(_OPENS_A_VALUE.finditer(text), MAX_ROWS + 1)), "values in one JSON object")
    with _explained(text):
        return _DECODER.decode(text)


@contextmanager
def _explained(text: str) -> Iterator[None]:
    try:
        yield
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


def _named_values(record: object) -> list[tuple[str, object]]:
    """Of two names with one key, the shorter comes first."""
    if isinstance(record, dict):
        return sorted(_fields(record), key=lambda field: (len(field[0]), field[0]))
    return [("text", record)] if isinstance(record, str) else []


def _row(place: str, record: object) -> Row:
    if isinstance(record, InputError):
        return Row(place, {}, str(record))
    if not isinstance(record, dict | str):
        return Row(place, {}, "it is neither an object nor a string")
    return Row(place, {key(name): value for name, value in reversed(_named_values(record))})
