"""Adds to a relation or an entity type in kbbuilder.toml. All else there, comments and layout too, stays as it was."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from kbbuilder.atomic import atomic_write
from kbbuilder.config.loading import CONFIG_FILE, load_config, write_template
from kbbuilder.errors import ConfigError


def add_to_relation(folder: Path, name: str, lists: Mapping[str, Sequence[Any] | bool]) -> Path:
    """Append what these keys lack, making the keys, the relation and the file where needed. The config must load."""
    if not (folder / CONFIG_FILE).exists():
        write_template(folder)
    path = (folder / CONFIG_FILE).resolve()
    text = path.read_text("utf-8-sig")
    document = tomlkit.parse(text)
    relations = document.get("relations", {})
    if name in relations or isinstance(relations, InlineTable):
        _append(relations.setdefault(name, tomlkit.inline_table()), lists)
        text = document.as_string()
    else:
        # At the very end, where it comes between no table and the comments that belong to it.
        table = tomlkit.table()
        _append(table, lists)
        text = f"{text.rstrip()}\n\n{tomlkit.dumps({'relations': {name: table}})}"
    _write(path, text, name)
    return folder / CONFIG_FILE


def add_to_entity_type(folder: Path, kind: str, key: str, name: str) -> bool:
    """Append a name to one of a declared type's lists. Returns whether the list lacked it."""
    with _entity_type(folder, kind, name) as table:
        if is_new := name not in table.get(key, ()):
            table.setdefault(key, tomlkit.array()).append(name)
            if len(table[key].as_string()) > 80 and not isinstance(table, InlineTable):
                table[key].multiline(True)
        return is_new


def take_from_entity_type(folder: Path, kind: str, key: str, name: str) -> None:
    with _entity_type(folder, kind, name) as table:
        if name in table.get(key, ()):
            table[key].remove(name)
            if not table[key]:
                del table[key]


@contextmanager
def _entity_type(folder: Path, kind: str, name: str) -> Iterator[Any]:
    if kind not in load_config(folder).entities:
        raise ConfigError(f"{folder / CONFIG_FILE} no longer declares [entities.{kind}]")
    path = (folder / CONFIG_FILE).resolve()
    document: Any = tomlkit.parse(path.read_text("utf-8-sig"))
    yield next(table for spelt, table in document["entities"].items() if spelt.upper() == kind)
    _write(path, document.as_string(), name)


def _write(path: Path, text: str, name: str) -> None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"cannot add {name!r} to {path}, which was left as it is: {error}") from error
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    with atomic_write(path) as file:
        file.write(text.replace("\n", newline).encode())


def _append(table: Any, lists: Mapping[str, Sequence[Any] | bool]) -> None:
    for key, values in lists.items():
        if isinstance(values, bool):
            table[key] = values
        elif key in table:
            table[key].extend(value for value in values if value not in table[key].unwrap())
        elif values:
            array = tomlkit.array()
            array.extend(values)
            table[key] = array.multiline(len(array.as_string()) > 80)
