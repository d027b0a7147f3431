"""What `db dump` writes: a zip of a manifest, Neo4j's own dump, the models, the config and what it names.

One that is read may be cut short or come from anyone, so it is checked whole before anything is made of it.
"""

import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO

import msgspec

from kbbuilder.atomic import atomic_write
from kbbuilder.config import CONFIG_FILE
from kbbuilder.errors import InputError
from kbbuilder.graph import migrations
from kbbuilder.runtime.portable_files import CARRIED, MODELS
from kbbuilder.server.admin import DUMP_FILE
from kbbuilder.server.browser import OWN_STYLE

SINGLE_FILES = (CONFIG_FILE, OWN_STYLE)
_MANIFEST = "kbbuilder-dump.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    msgspec.MsgspecError,
)


class _Manifest(msgspec.Struct):
    kbbuilder: str
    graph_format: int
    files: list[str]


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A private draft that takes the target's name only once it is whole and on the disk."""
    if target.exists() and not _is_replaceable(target):
        raise InputError(f"{target} exists and is not a kbbuilder dump, so it was left as it is; choose another name")
    with atomic_write(target, private=True) as out:
        yield out


def write(out: IO[bytes], files: Mapping[str, Path], dump_graph: Callable[[IO[bytes]], None]) -> None:
    manifest = _Manifest(version("kbbuilder"), migrations.FORMAT, sorted([*files, DUMP_FILE]))
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        for name, file in files.items():
            archive.write(file, name)
        with archive.open(zipfile.ZipInfo(DUMP_FILE), "w", force_zip64=True) as graph:  # Already compressed.
            dump_graph(graph)


@contextmanager
def checked(file: Path, folder: Path) -> Iterator[zipfile.ZipFile]:
    """The archive, if it is whole, is one of ours, and fits on the disk of `folder`."""
    with file.open("rb") as content:
        try:
            archive = zipfile.ZipFile(content)
            _check(archive, file, next(filter(Path.exists, (folder, *folder.parents))))
        except (*_DAMAGE, OSError) as error:
            raise InputError(
                f"{file} is cut short, damaged or not a kbbuilder dump ({error}). Nothing was changed"
            ) from error
        yield archive


def _check(archive: zipfile.ZipFile, file: Path, disk: Path) -> None:
    names = archive.namelist()
    if _MANIFEST not in names:
        raise ValueError(f"it has no {_MANIFEST}")
    if (size := sum(member.file_size for member in archive.infolist())) > shutil.disk_usage(disk).free:
        raise InputError(f"{file} unpacks to {size / 1e6:,.0f} MB, for which {disk} has no room. Nothing was changed")
    with archive.open(_MANIFEST) as text:
        manifest = msgspec.json.decode(text.read(100_000_000), type=_Manifest)
    if manifest.graph_format > migrations.FORMAT or _release(manifest.kbbuilder) > _release(version("kbbuilder")):
        raise InputError(f"{file} was written by a newer kbbuilder, {manifest.kbbuilder}; upgrade to load it")
    if sorted(names) != sorted({_MANIFEST, DUMP_FILE, *manifest.files}):
        raise ValueError("its files are not those of its manifest")
    for name in manifest.files:
        first, *rest = parts = name.split("/")
        in_place = first in (MODELS, CARRIED) if rest else first in (DUMP_FILE, *SINGLE_FILES)
        if not in_place or {"", ".", ".."} & set(parts):
            raise ValueError(f"{name!r} has no place in a knowledge base")
    if broken := archive.testzip():
        raise ValueError(f"{broken} has the wrong checksum")


def _is_replaceable(target: Path) -> bool:
    """An earlier dump, even one cut short, or an empty file. The manifest's name is at the very start."""
    if not target.is_file():
        return False
    with target.open("rb") as content:
        start = content.read(100)
    return not start or (start.startswith(b"PK") and _MANIFEST.encode() in start)


def _release(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)[:3]]
