"""Reads labelled sentences, known facts and gazetteers. One bad row stops the file: a model must not lose it unseen."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeVar

from msgspec.structs import replace

from kbbuilder.errors import InputError
from kbbuilder.records import UNKNOWN, GazetteerEntry, KnownFact, LabelledSentence
from kbbuilder.records.exported_lines import DecisionLine, LabelLine
from kbbuilder.sources import answers, exported_work, labelled
from kbbuilder.sources.characters import decode, one_line, storable
from kbbuilder.sources.dates import date_of_number, is_day_first, iso_date
from kbbuilder.sources.entity_types import built_in_type
from kbbuilder.sources.files import file_at, read_bytes, within_memory
from kbbuilder.sources.grids import csv_table, xlsx_tables
from kbbuilder.sources.json_tables import json_table
from kbbuilder.sources.tables import Row, Table

_Item = TypeVar("_Item")

_FACT = {"head": labelled.HEAD, "relation": labelled.RELATION, "tail": labelled.TAIL}
_NAME = ("name", "canonicalname", "preferredname", "entity", "term", "label")
_ID = ("id", "entityid", "identifier", "code")
_TYPE = ("type", "entitytype", "category", "class", "kind", "label")
_ALIASES = ("aliases", "alias", "synonyms", "synonym", "alternativenames", "othernames", "aka")
_DATE_IN_FIGURES = re.compile(r"\d+[/-]\d+[/-]\d+|\d+\.\d+\.\d{4}")
_LIST_COMMA = re.compile(r",(?!\d|\s*(?:Inc|Ltd|LLC|LLP|Co|Corp|Jr|Sr|plc|S\.?A)\b)", re.IGNORECASE)


def read_labelled(path: str | Path) -> list[LabelledSentence]:
    with _named(path):
        tables = _tables(path, {"sentence": labelled.TEXT, "relation": labelled.RELATION})
        return [item for table in tables for item in _each(table, labelled.labelled_sentence)]


def read_known_facts(path: str | Path, takes_date: Callable[[str], bool] = lambda _: False) -> list[KnownFact]:
    """`takes_date` says of a relation, as the file spells it, whether a number in its tail can only be a date."""
    with _named(path):
        tables = _tables(path, _FACT)
        facts = [item for table in tables for item in _each(table, _known_fact)]
        places = [row.place for table in tables for row in table.rows]
        tails = zip(places, (fact.tail for fact in facts), strict=True)
        day_first = is_day_first(tails, remedy="write dates as 2024-01-31")
    dated = set(filter(takes_date, dict.fromkeys(fact.relation for fact in facts)))
    return [replace(fact, tail=_with_iso_date(fact.tail, day_first, fact.relation in dated)) for fact in facts]


def read_answers(path: str | Path) -> list[answers.Answered]:
    """The rows of a review spreadsheet that have an answer."""
    with _named(path):
        tables = _tables(path, {"answer": ("answer",), "key": ("key",)})
        return [item for table in tables for item in _each(table, answers.answered) if item]


def read_merges(path: str | Path) -> dict[str, tuple[str, str]]:
    """By its place in the file, each entity and the one to merge it into. It may be what `entity suggest` printed."""
    with _named(path):
        merges: dict[str, tuple[str, str]] = {}
        for table in _tables(path, {"entity": ("entity", "entities"), "into": ("into", "entities")}):
            sheet = f"{table.sheet}, " if table.sheet else ""
            rows = zip(table.rows, _each(table, _merge), strict=True)
            merges |= {f"{path}: {sheet}{row.place}": pair for row, pair in rows if pair}
        return merges


def _merge(_: Table, row: Row) -> tuple[str, str] | None:
    match row.cells:
        case {"action": "split"}:
            return None
        case {"entities": [{"kb_id": str(entity)}, {"kb_id": str(into)}]}:
            return entity, into
    if empty := [column for column in ("entity", "into") if not row.string(column)]:
        raise InputError(f"it has no {' or '.join(map(repr, empty))}")
    return row.string("entity"), row.string("into")


def read_work(path: str | Path) -> list[LabelLine | DecisionLine]:
    with _named(path):
        return list(exported_work.work_lines(decode(read_bytes(file_at(path).path))))


def kind_of_import(path: str | Path) -> Literal["facts", "labels", "answers", "work"]:
    """Labels have a column of sentences, and facts have none. The other two are files that kbbuilder wrote."""
    with _named(path):
        file = file_at(path)
        if file.format != "xlsx" and exported_work.is_work(decode(read_bytes(file.path))):
            return "work"
        tables = _tables(path, {"relation": (*labelled.RELATION, "answer")})
    if any(map(answers.is_sheet, tables)):
        return "answers"
    return "labels" if tables[0].find(labelled.TEXT) else "facts"


def read_gazetteer(path: str | Path, own_types: Collection[str] = ()) -> list[GazetteerEntry]:
    """Rows that share an id are one entry, named by the first. `own_types` are those that relations name."""
    firsts: dict[str, GazetteerEntry] = {}
    names: dict[str, list[str]] = {}
    with _named(path):
        for table in _tables(path, {"name": _NAME}):
            for row, entry in zip(table.rows, _entries(table, own_types), strict=True):
                first = firsts.setdefault(entry.id, entry)
                if entry.type.upper() not in (first.type.upper(), UNKNOWN):
                    raise InputError(f"{row.place}: {entry.id!r} has the type {entry.type} here, {first.type} above")
                names.setdefault(entry.id, []).extend((entry.name, *entry.aliases))
    return [
        GazetteerEntry(first.id, first.name, first.type, tuple(dict.fromkeys(names[first.id]))[1:])
        for first in firsts.values()
    ]


@contextmanager
def _named(path: str | Path) -> Iterator[None]:
    try:
        with within_memory():
            yield
    except InputError as error:
        raise InputError(storable(f"{path}: {error}.")) from error


def _tables(path: str | Path, required: Mapping[str, Sequence[str]]) -> list[Table]:
    """The file's tables that have the required columns, each of which goes by any of several names."""
    file = file_at(path)
    data = read_bytes(file.path)
    wanted = {name for names in required.values() for name in names}
    if file.format == "xlsx":
        tables = xlsx_tables(data, wanted)
    elif labelled.is_semeval(text := decode(data)):
        tables = [labelled.semeval_table(text)]
    elif file.format in ("json", "jsonl") or text.lstrip().startswith(("{", "[")):
        tables = [json_table(text, wanted, by_line=file.format != "json")]
    else:
        tables = [csv_table(text, wanted)]
    if not any(table.first_row() for table in tables):
        raise InputError("it has no rows")
    if usable := [table for table in tables if all(map(table.find, required.values()))]:
        return usable
    missing = " or ".join(repr(column) for column, names in required.items() if not tables[0].find(names))
    raise InputError(f"it has no column named {missing}; its columns are {tables[0].list_columns()}")


def _each(table: Table, convert: Callable[[Table, Row], _Item]) -> Iterator[_Item]:
    for row in table.rows:
        try:
            if row.fault:
                raise InputError(row.fault)
            yield convert(table, row)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from error


def _known_fact(table: Table, row: Row) -> KnownFact:
    values = {column: row.string(table.find(names)) for column, names in _FACT.items()}
    if empty := [column for column, value in values.items() if not value]:
        raise InputError(f"it has no {' or '.join(empty)}")
    return KnownFact(**values)


def _with_iso_date(name: str, day_first: bool | None, is_date: bool) -> str:
    """A date in figures is settled here, because only its column shows the order of day and month."""
    if is_date and (found := date_of_number(name)):
        return found
    return (_DATE_IN_FIGURES.match(name) and iso_date(name, day_first)) or name


def _entries(table: Table, own_types: Collection[str]) -> Iterator[GazetteerEntry]:
    name_column, alias_column = table.find(_NAME), table.find(_ALIASES)
    type_column = table.find(name for name in _TYPE if name != name_column)
    written = "".join(row.string(alias_column) for row in table.rows)
    separator = next((mark for mark in "|;" if mark in written), None)
    id_of = table.id_reader(table.find(_ID))

    def entry(table: Table, row: Row) -> GazetteerEntry:
        if not (name := row.string(name_column)):
            raise InputError("it has no name")
        cell = row.cells.get(alias_column or "")
        if isinstance(cell, list):
            aliases = [str(alias) for alias in cell if alias]
        else:
            lines = (cell if isinstance(cell, str) else row.string(alias_column)).split("\n")
            aliases = [alias for line in lines for alias in _split(line, separator, name)]
        own_id, kind = id_of(row) or name, built_in_type(row.value(type_column), own_types) or UNKNOWN
        return GazetteerEntry(own_id, name, kind, tuple(filter(None, map(one_line, aliases))))

    return _each(table, entry)


def _split(aliases: str, separator: str | None, name: str) -> list[str]:
    """Commas part aliases only in a column with no other separator, and not those of "Paris, Texas"."""
    if separator:
        return aliases.split(separator)
    return [aliases] if _LIST_COMMA.search(name) else _LIST_COMMA.split(aliases)
