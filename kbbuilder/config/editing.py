"""Adds to a relation in kbbuilder.toml. Everything else in the file, comments and layout too, stays as it was."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from kbbuilder.atomic import atomic_write
from kbbuilder.config.loading import CONFIG_FILE, write_template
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
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"cannot add {name!r} to {path}, which was left as it is: {error}") from error
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    with atomic_write(path) as file:
        file.write(text.replace("\n", newline).encode())
    return folder / CONFIG_FILE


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
