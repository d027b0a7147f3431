"""Dumps a whole knowledge base to one file, and loads it again. No other command runs on it meanwhile.

A dump is made from a fresh copy of the store, whose files hold no removed text.
A load prepares everything beside what it replaces, and only then exchanges the two by renaming.
"""

import filecmp
import logging
import shutil
import tomllib
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path

from kbbuilder.config import CONFIG_FILE, ServerSettings, load_config
from kbbuilder.errors import InputError, KbError, UsageError
from kbbuilder.graph import root
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.portable_files import CARRIED, MODELS, files_at, named_paths, portable_files
from kbbuilder.server import SERVER_FOLDER, LocalServer
from kbbuilder.server.browser import OWN_STYLE
from kbbuilder.usecases.transfer import dump_file
from kbbuilder.usecases.transfer.compact import clean_copy

log = logging.getLogger(__name__)


def dump(connection: Connection, folder: Path, target: Path) -> int:
    """Returns the file's size in bytes."""
    _refuse_remote(connection)
    with _explained(f"write {target}"), dump_file.replacing(target) as out, clean_copy(connection, folder) as store:
        models = folder / MODELS
        named = {key: path for key, path in named_paths(load_config(folder)).items() if not path.is_relative_to(models)}
        parts = {name: folder / name for name in dump_file.SINGLE_FILES if (folder / name).exists()}
        parts |= portable_files(models, files_at(models) if models.exists() else (), named)
        log.info("Writing %s", target)
        dump_file.write(out, parts, partial(connection.server.dump, store))
    return target.stat().st_size


def load(connection: Connection, folder: Path, file: Path, force: bool) -> None:
    _refuse_remote(connection)
    with _explained(f"load {file}"), dump_file.checked(file, folder) as content:
        config = content.read(CONFIG_FILE) if CONFIG_FILE in content.namelist() else b""
        server = LocalServer(folder / SERVER_FOLDER, _server_settings(config, folder, file))
        if not force and (what := _what_is_there(connection, folder, config)):
            raise InputError(
                f"{folder} already has {what}. Load into a new folder with --kb, or replace it with --force"
            )
        connection.close()
        with server.offline(), _scratch(folder / ".loading") as new, _scratch(server.folder / ".loading") as store:
            log.info("Loading %s", file)
            content.extractall(new)
            moves = _place_carried(new, folder, content)
            moves |= {folder / name: new / name for name in (MODELS, CONFIG_FILE)}
            moves |= {folder / name: new / name for name in dump_file.SINGLE_FILES if (new / name).exists()}
            _exchange(moves | server.stage(new, store))


def _refuse_remote(connection: Connection) -> None:
    if connection.remote:
        raise UsageError(
            "NEO4J_URI is set, and only that server's own tools can dump or load it. Use `neo4j-admin database dump` "
            "or your host's snapshots, and copy the knowledge base's folder, which holds the config and the models"
        )


def _server_settings(config: bytes, folder: Path, file: Path) -> ServerSettings:
    try:
        table = tomllib.loads(config.decode("utf-8-sig")).get("server", {})
        return ServerSettings.model_validate(table, context={"folder": folder})
    except ValueError as error:
        raise InputError(f"the {CONFIG_FILE} in {file} cannot be read. Nothing was changed") from error


def _what_is_there(connection: Connection, folder: Path, config: bytes) -> str | None:
    harmless = (config, files("kbbuilder.config").joinpath("template.toml").read_bytes())
    if any((folder / MODELS).glob("[!.]*")):
        return "models"
    if (folder / CONFIG_FILE).exists() and (folder / CONFIG_FILE).read_bytes() not in harmless:
        return "a config of its own"
    if (folder / OWN_STYLE).exists():
        return "a style sheet of its own"
    try:
        return "a graph" if connection.exists and connection.database().read(root.has_data) else None
    except KbError as error:
        return f"a graph, which cannot be opened ({error})"


def _place_carried(new: Path, folder: Path, content: zipfile.ZipFile) -> dict[Path, Path]:
    """Where each file that the config names goes. None is written outside the folder, or over one of the user's."""
    import tomlkit

    keys = {name.split("/")[1] for name in content.namelist() if name.startswith(f"{CARRIED}/")}
    if not keys:
        return {}
    config = tomlkit.parse((new / CONFIG_FILE).read_bytes().decode("utf-8-sig"))
    moves = {}
    for key in sorted(keys):
        section, _, name = key.partition(".")
        table = config.get(section)
        if not isinstance(table, Mapping) or not isinstance(table.get(name), str) or not (new / CARRIED / key).is_dir():
            raise InputError(f"{content.filename} holds a file for {key!r}, which its config does not set")
        copy = min((new / CARRIED / key).iterdir())
        wanted = (folder / Path(table[name]).expanduser()).resolve()
        if _same(copy, wanted) and not wanted.is_relative_to(folder / MODELS):
            continue
        inside = wanted.relative_to(folder).parts if wanted.is_relative_to(folder) else ()
        if (
            wanted.exists()
            or not inside
            or inside[0] in (SERVER_FOLDER, MODELS)
            or any(part[0] == "." for part in inside)
        ):
            config[section][name] = copy.relative_to(new).as_posix()
            log.warning("%s is missing or differs, so %s now names the dump's copy", wanted, key)
            wanted = folder / copy.relative_to(new)
        moves[wanted] = copy
    (new / CONFIG_FILE).write_bytes(tomlkit.dumps(config).encode())
    return moves


def _same(copy: Path, other: Path) -> bool:
    pairs = ((file, other / file.relative_to(copy)) for file in files_at(copy))
    return all(theirs.is_file() and filecmp.cmp(ours, theirs, shallow=False) for ours, theirs in pairs)


def _exchange(moves: Mapping[Path, Path]) -> None:
    """Put each new thing, or nothing if it does not exist, in place of the old. A failure undoes it all."""
    with ExitStack() as undo:
        for target, new in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            for source, destination in ((target, new.with_name(f".replaced-{new.name}")), (new, target)):
                if source.exists():
                    source.rename(destination)
                    undo.callback(destination.rename, source)
        undo.pop_all()


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise KbError(f"cannot {action}: {error.strerror or error}{where}. Nothing was changed") from error
