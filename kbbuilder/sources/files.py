"""Which files a user's paths mean, their formats and their bytes. Sizes are checked before anything is unpacked."""

import gzip
import io
import logging
import os
import sys
import traceback
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kbbuilder.errors import InputError, UsageError
from kbbuilder.records import Refusal
from kbbuilder.sources.characters import storable
from kbbuilder.sources.routes import route_of

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 500_000_000
MAX_MARKUP_BYTES = 50_000_000
"""For the markup of one document, whose tree takes many times its size in memory."""
STDIN = "stdin"

_SUFFIXES = {
    "text": ("txt", "text"),
    "markdown": ("md", "markdown"),
    "html": ("html", "htm", "xhtml"),
    "pdf": ("pdf",),
    "docx": ("docx",),
    "csv": ("csv", "tsv"),
    "xlsx": ("xlsx", "xlsm"),
    "json": ("json",),
    "jsonl": ("jsonl", "ndjson"),
    "conll": ("conll", "conll03", "conll2003", "iob", "iob2", "bio", "bilou"),
    "docbin": ("spacy", "docbin"),
}
FORMATS = tuple(_SUFFIXES)
_FORMAT_OF = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes}


class File(NamedTuple):
    path: Path
    """With symbolic links resolved."""
    format: str | None
    routes: tuple[str, ...] = ()
    """The paths by which it was reached, if a link is on any of them."""


def source_of(path: str | Path) -> str:
    """The `Document.source` of a file, or the start of it for the files of a folder. The path need not exist."""
    return STDIN if path == "-" else storable(str(_resolved(path)))


def format_named(name: str) -> str:
    try:
        return _FORMAT_OF[name.lower().lstrip(".")]
    except KeyError:
        raise UsageError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.") from None


def file_at(path: str | Path, format: str | None = None) -> File:
    resolved = _resolved(path)
    return File(resolved, format or _FORMAT_OF.get(_suffix(resolved)) or _FORMAT_OF.get(_suffix(Path(path))))


def find_files(paths: Sequence[str | Path], format: str | None) -> tuple[list[File], list[Refusal]]:
    """Each file once, in the order of the resolved paths, and the folders that could not be listed."""
    for path in paths:
        if not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111 (to pathlib, "" is this folder)
            raise InputError(f"{storable(str(path))!r}: no such file or folder.")
    found: dict[Path, File] = {}
    routes: dict[Path, set[Path]] = defaultdict(set)
    unreadable: list[Refusal] = []
    skipped: set[Path] = set()
    for path in paths:
        named = file_at(path, format)
        if not named.path.is_dir():
            found[named.path] = named
            routes[named.path].add(route_of(path))
            continue
        for entry, route in _walk(named.path, route_of(path), unreadable):
            if (file := file_at(entry, format)).format:
                found[file.path] = file
                routes[file.path].add(route)
            else:
                skipped.add(entry)
    if suffixes := Counter(storable(entry.suffix.lower()) or "no suffix" for entry in skipped):
        kinds = ", ".join(f"{suffix} ({count})" for suffix, count in sorted(suffixes.items()))
        log.warning("Skipped files of kinds that kbbuilder does not read: %s.", kinds)
    for path, own in routes.items():
        if own != {path}:
            found[path] = found[path]._replace(routes=tuple(sorted(storable(str(route)) for route in own)))
    return [found[path] for path in sorted(found)], list(dict.fromkeys(unreadable))


def read_bytes(path: Path | None) -> bytes:
    """The content of a file, or of standard input for None, unpacked if it is gzip."""
    try:
        if path is None:
            data = _up_to_limit(sys.stdin.buffer)
        else:
            check_size(path.stat().st_size)
            with path.open("rb") as stream:
                data = _up_to_limit(stream)
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from error
    check_size(len(data))
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _up_to_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"it is a broken gzip file: {error}") from error
        check_size(len(data), "unpacked, it")
    if not data:
        raise InputError("it is empty")
    return data


def _up_to_limit(stream: BinaryIO | gzip.GzipFile) -> bytes:
    """In pieces, because one `read` reserves all the memory that it is allowed."""
    content = io.BytesIO()
    while content.tell() <= MAX_FILE_BYTES and (piece := stream.read(1 << 20)):
        content.write(piece)
    return content.getvalue()


def check_size(size: int, what: str = "it", limit: int | None = None) -> None:
    limit = limit or MAX_FILE_BYTES
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit / 1e6:g} MB; split it")


def check_office_file(data: bytes, markup_limit: int | None = None) -> None:
    """Refuse a locked file or a zip bomb. `zipfile` never unpacks more than the sizes that are checked here."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is encrypted with a password, or in Office's format of before 2007; save a plain copy")
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    check_size(sum(member.file_size for member in members), "unpacked, it")
    markup = sum(member.file_size for member in members if member.filename.endswith(".xml"))
    check_size(markup, "unpacked, its XML", markup_limit)


@contextmanager
def broken(kind: str) -> Iterator[None]:
    """Blame the file for a format library's failure: on damaged input they raise errors of any class."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"it is broken, or not {kind}: {error or type(error).__name__}") from error


@contextmanager
def within_memory() -> Iterator[None]:
    """A file that is within the limits can still be too large for a small container, and must stop no other."""
    try:
        yield
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # They hold what filled the memory.
        raise InputError("there is not enough memory to read it; split it") from None


def _resolved(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (pathlib fails on "~$lock.docx")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz") or ".").suffix[1:]


def _walk(top: Path, route: Path, unreadable: list[Refusal]) -> Iterator[tuple[Path, Path]]:
    """The files below a folder, each with its route. Each link to a folder is followed once."""
    folders = [(top, route)]
    followed: set[Path] = set()
    while folders:
        folder, route = folders.pop()
        try:
            entries = sorted(entry for entry in folder.iterdir() if not _is_clutter(entry.name))
            if _is_knowledge_base(folder):
                if folder != top:
                    continue
                # The user named this folder, so only what kbbuilder wrote in it is left out.
                entries = [
                    entry for entry in entries if entry.name not in ("neo4j", "models", "carried", "evaluation.json")
                ]
            for entry in entries:
                if entry.is_file():
                    yield entry, route / entry.name
                elif entry.is_dir() and entry not in followed and not top.is_relative_to(target := _resolved(entry)):
                    if target != entry:
                        followed.add(entry)
                    folders.append((target, route / entry.name))
        except OSError as error:
            unreadable.append(Refusal(source_of(folder), f"it cannot be listed: {error.strerror}"))


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _is_knowledge_base(folder: Path) -> bool:
    """A folder of notes about Neo4j is not one: the server's own has a store or settings in it."""
    marks = ("kbbuilder.toml", "neo4j/data", "neo4j/conf")
    return any(os.path.exists(folder / mark) for mark in marks)  # noqa: PTH110 (pathlib raises without permission)
