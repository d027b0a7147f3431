"""Trained models on disk: models/NAME/VERSION/ holds one, and models/NAME/current.json says which is in use.

A version is a hash of the model's files. Publishing is atomic, and the version before stays, since a running worker
may not have loaded it yet.
"""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from kbbuilder.atomic import atomic_write
from kbbuilder.errors import ModelError
from kbbuilder.records import digest

FORMAT = 2
_POINTER = "current.json"


class StoredModel(msgspec.Struct, frozen=True):
    folder: Path
    version: str
    notes: dict[str, Any]
    """What its trainer recorded about it. Not part of the version."""


class _Pointer(msgspec.Struct):
    format: int
    version: str
    notes: dict[str, Any] = {}


def current_model(models: Path, name: str) -> StoredModel | None:
    path = models / name / _POINTER
    try:
        pointer = msgspec.json.decode(path.read_bytes(), type=_Pointer)
    except FileNotFoundError:
        return None
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"cannot read {path}: {error}. Delete {path.parent} and run `kbbuilder train`") from error
    if pointer.format > FORMAT:
        raise ModelError(f"{path.parent} was trained by a newer kbbuilder; upgrade kbbuilder to use it")
    return StoredModel(path.parent / pointer.version, pointer.version, pointer.notes)


def publish_model(models: Path, name: str, write: Callable[[Path], object], notes: dict[str, Any]) -> StoredModel:
    """Have `write` fill a folder, then make that folder the current model."""
    home = models / name
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home, prefix=".") as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        write(draft)
        version = _content_hash(draft)
        with FileLock(models / ".lock"):
            keep = {version, previous.version if (previous := current_model(models, name)) else None}
            if not (home / version).exists():
                draft.rename(home / version)
            with atomic_write(home / _POINTER) as file:
                file.write(msgspec.json.format(msgspec.json.encode(_Pointer(FORMAT, version, notes))))
            for old in home.iterdir():
                if old.is_dir() and old.name not in keep and not old.name.startswith("."):
                    shutil.rmtree(old)
    return StoredModel(home / version, version, notes)


def retire_model(models: Path, name: str) -> None:
    """Stop using a model, so that its votes go."""
    (models / name / _POINTER).unlink(missing_ok=True)


def pointers(models: Path) -> list[Path]:
    """The files that change whenever a model does."""
    return sorted(models.glob(f"*/{_POINTER}"))


def _content_hash(folder: Path) -> str:
    files = (path for path in folder.rglob("*") if path.is_file())
    hashes = {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    return digest(hashes, length=12)
