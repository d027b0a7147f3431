"""Reads kbbuilder.toml, adds the built-in relations, and turns mistakes into messages that name the key."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from kbbuilder.config.builtin import with_builtin
from kbbuilder.config.model import Config, EntityType, Relation
from kbbuilder.errors import ConfigError

CONFIG_FILE = "kbbuilder.toml"


def kb_folder(given: str | os.PathLike[str] | None) -> Path:
    return Path(given or os.environ.get("KBBUILDER_KB") or "kb").expanduser().resolve()


def load_config(folder: Path) -> Config:
    """The folder's settings, or the defaults if it has no file. `relations` includes the built-in ones."""
    path = folder / CONFIG_FILE
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8, which TOML requires; save it as UTF-8") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ConfigError(f"{path}: {error}") from error
    try:
        chosen = Config.model_validate({"builtin_relations": settings.get("builtin_relations", True)}).builtin_relations
        if isinstance(tables := settings.get("relations", {}), dict):
            settings["relations"] = with_builtin(chosen, tables)
        return Config.model_validate(settings, context={"folder": folder})
    except ValidationError as error:
        raise ConfigError(f"{path}: " + "; ".join(dict.fromkeys(map(_explain, error.errors())))) from error
    except ValueError as error:
        raise ConfigError(f"{path}: {error}") from error


def write_template(folder: Path) -> Path:
    """Give a folder a config in which every setting is explained and commented out."""
    path = folder / CONFIG_FILE
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(files(__package__).joinpath("template.toml").read_bytes())
    except FileExistsError:
        raise ConfigError(f"{path} already exists, and was left as it is; edit it, or move it away first") from None
    return path


def _explain(error: Mapping[str, Any]) -> str:
    keys = [part for part in error["loc"] if isinstance(part, str)]
    if keys[:1] == ["builtin_relations"]:  # The rest names a branch of its union type.
        del keys[1:]
    message = error["msg"].removeprefix("Value error, ")
    if not keys:
        return str(message)
    fields = _section(keys[:-1]).model_fields
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(keys[-1], fields, n=1)
        fix = f"did you mean {close[0]!r}?" if close else f"the keys here are {', '.join(fields)}"
        return f"unknown key {'.'.join(keys)}: {fix}"
    if error["type"] == "missing" and isinstance(error["loc"][-1], str):
        message = f"is missing; give {fields[keys[-1]].description}"
    elif error["type"] != "value_error":
        expected = fields[keys[-1]].description if keys[-1] in fields else None
        message = f"must be {expected}" if expected else message.replace("Input should", "must")
        message = message.replace("a valid tuple", "a list, in square brackets") + f", not {error['input']!r}"
    return f"{'.'.join(keys)}: {message}"


def _section(keys: list[str]) -> type[BaseModel]:
    if not keys:
        return Config
    if keys[0] == "entities":
        return EntityType
    section = Config.model_fields[keys[0]].annotation
    return section if isinstance(section, type) and issubclass(section, BaseModel) else Relation
