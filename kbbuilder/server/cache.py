"""The per-user cache of downloads. Whatever has its final name there is whole and was checked against its SHA-256."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from kbbuilder.errors import ServerError


def cache_folder() -> Path:
    return platformdirs.user_cache_path("kbbuilder")


@contextmanager
def fetching(target: Path, what: str, mirror_key: str) -> Iterator[Path]:
    """Lets one process at a time fill `target`, by renaming from the empty folder that this yields."""
    from filelock import FileLock

    scratch = target.with_name(target.name + ".partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(target.name + ".lock")):
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except Exception as error:  # The registries' clients share no narrower class.
        cause = re.sub(r"(?<=://)[^/\s]*@", "", " ".join(str(error).split()))  # A mirror's URL may hold a password.
        raise ServerError(
            f"could not fetch {what} into {target.parent}: {cause.rstrip('.')}. Check the "
            f"network and the free disk space and run again, or set server.{mirror_key} to a mirror or a folder"
        ) from None


def is_url(mirror: str) -> bool:
    return mirror.startswith(("http://", "https://"))


def verify(file: Path, sha256: str) -> None:
    with file.open("rb") as content:
        if hashlib.file_digest(content, "sha256").hexdigest() != sha256:
            raise ServerError(f"{file.name} has the wrong SHA-256, so it was cut short or altered")
