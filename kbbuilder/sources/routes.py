"""A file's route is the path by which it was reached, with any symbolic links left in. Its source has them resolved."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

from kbbuilder.sources.characters import storable


@dataclass(frozen=True)
class Routes:
    """Every path by which a run reached a file, if a link is on any of them."""

    source: str
    paths: tuple[str, ...]


def route_of(path: str | Path) -> Path:
    """The path in full. Only what comes before a `..` is resolved, since that steps out of a link's target."""
    parts = Path(os.path.expanduser(path)).absolute().parts  # noqa: PTH111 (pathlib fails on "~$lock.docx")
    cut = len(parts) - parts[::-1].index("..") if ".." in parts else 1
    return Path(os.path.realpath(Path(*parts[:cut])), *parts[cut:])


def entry_of(path: str | Path) -> str:
    """Where the path's last part lies, which is not followed even if it is a link."""
    route = route_of(path)
    return storable(str(Path(os.path.realpath(route.parent), route.name)))


def leads_to(route: str, source: str) -> bool:
    """Whether the links on a route still point where they did. The file itself may be gone."""
    return any(storable(os.path.realpath(path)) == source for path in _on_disk(route))


def has_vanished(source: str) -> bool:
    """Whether a file is known to be gone, or to have left only a link behind. One that is unreadable is not."""
    if not Path(source).is_absolute():
        return False
    try:
        Path(_on_disk(source)[0]).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return not leads_to(source, source)


def _on_disk(path: str) -> list[str]:
    """A name that is not Unicode is stored with U+FFFD for each stray byte."""
    return ("\ufffd" in path and glob.glob(glob.escape(path).replace("\ufffd", "[!\x01-\x7f]"))) or [path]  # noqa: PTH207
