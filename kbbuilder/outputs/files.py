"""Opens the files that users ask to have written, and names the cause when one cannot be."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kbbuilder.atomic import atomic_write
from kbbuilder.errors import OutputError


def check_target(path: str | os.PathLike[str]) -> Path:
    """The file that would be written: a link is followed, not replaced."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise OutputError(f"cannot write {path}: it is {'a folder' if target.is_dir() else 'not a regular file'}")
    if target.exists() and not os.access(target, os.W_OK):
        raise OutputError(f"cannot write {path}: it is read-only")
    return target


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, with its permissions, once the block ends without an error."""
    target = check_target(path)
    try:
        with atomic_write(target) as file:
            yield file
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}. It was left as it was") from error
