"""Printing. A document can hold terminal escapes, so control characters are never printed as they are."""

import logging
import re
import sys
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypeVar

import click
import msgspec

T = TypeVar("T")

JSON = "kbbuilder.json"
DATED = "kbbuilder.dated"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""
    >>> printable("Acme\x1b[2J\r")
    'Acme�[2J�'
    """
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get(JSON))


def emit(results: Iterable[T], describe: Callable[[T], str], nothing: str | None = None) -> None:
    """Print each result as a line of JSON or, for a person, as `describe` words it."""
    as_json = wants_json()
    empty = True
    for result in results:
        empty = False
        if as_json:
            line = msgspec.json.encode(result, enc_hook=str).decode()
            click.echo(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line).encode())
        else:
            encoding = sys.stdout.encoding or "utf-8"
            click.echo(printable(describe(result)).encode(encoding, "replace").decode(encoding))
    if empty and nothing:
        note(nothing)


def note(message: str, context: click.Context | None = None) -> None:
    context = context or click.get_current_context(silent=True)
    if context and context.meta.get(DATED):
        message = f"{datetime.now().astimezone().isoformat(timespec='seconds')} {one_line(message)}"
    click.echo(printable(message), err=True)


class NoteHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._context = click.get_current_context()  # Other threads have none.

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage(), self._context)
