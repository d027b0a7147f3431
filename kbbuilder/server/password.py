"""The local server's generated password. It is in one file that only its owner reads, and nowhere else in the clear."""

import hashlib
import os
import secrets
from pathlib import Path

from kbbuilder.errors import ServerError
from kbbuilder.server.supervisor import Home

USERNAME = "neo4j"
_ROUNDS = 1024


def ensure_password(file: Path, home: Home) -> None:
    """Generates the password of a server that has no user yet, and tells Neo4j to begin with it."""
    if (home.loaded.exists() or not home.databases.exists()) and not file.exists():
        _write_private(file, secrets.token_hex(16) + "\n")
    _write_private(home.databases.parent / "dbms" / "auth.ini", _initial_user(read_password(file)))
    file.chmod(0o600)


def read_password(file: Path) -> str:
    password = file.read_text("utf-8").strip() if file.exists() else ""
    if not password:
        raise ServerError(f"{file} is missing or empty; put it back, as it holds the local Neo4j's password")
    return password


def _initial_user(password: str) -> str:
    """What `neo4j-admin dbms set-initial-password` writes, without the seconds that it takes to start Java for it."""
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex().upper()},{salt.hex().upper()},{_ROUNDS}:\n"


def _write_private(file: Path, text: str) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = file.with_suffix(".partial")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as content:
        content.write(text)
        content.flush()
        os.fsync(content.fileno())
    draft.replace(file)
