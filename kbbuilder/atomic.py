"""Writes a file whole or not at all, so that a failure leaves the old one and a reader never sees half."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(target: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `target` once the block ends without an error and its bytes are on the disk.

    It keeps the permissions of the file that it replaces, unless it is `private`: then only its owner can read it.
    """
    draft = target.with_name(f".kbbuilder-{secrets.token_hex(6)}.part")
    try:
        with open(draft, "xb+", opener=lambda path, flags: os.open(path, flags, 0o600 if private else 0o666)) as file:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
