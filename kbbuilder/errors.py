"""Every error that kbbuilder raises on purpose. A message names the cause and, where there is one, the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


def install_advice(extra: str) -> str:
    """By path: kbbuilder is in no package index, where its name could be anyone's.

    >>> install_advice("ray")
    "run `pip install '.[ray]'` in your clone of kbbuilder"
    """
    return f"run `pip install '.[{extra}]'` in your clone of kbbuilder"


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the imports of a library that only this extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(f"{str(error.name).partition('.')[0]} is not installed; {install_advice(extra)}") from error


class KbError(Exception):
    """The root of all kbbuilder's errors."""


class UsageError(KbError):
    """The caller asked for something that does not exist or makes no sense."""


class ConfigError(KbError):
    """The configuration, or a file that it names, has a mistake."""


class InputError(KbError):
    """An input cannot be read."""


class OutputError(KbError):
    """A file cannot be written."""


class ServerError(KbError):
    """The local Neo4j server, or something that it needs, could not be fetched or started."""


class DatabaseError(KbError):
    """Neo4j cannot be reached, refused a request, or holds a graph that this version cannot use."""


class UnavailableError(DatabaseError):
    """Neo4j is down or cannot write for now, so the same request may work later."""


class StrangerError(DatabaseError):
    """The graph follows the config and models of another folder, so this one may not change it."""


class StoppedError(KbError):
    """A job was asked to stop before it had finished."""


class ModelError(KbError):
    """A model cannot be loaded or trained."""


class VoteError(ModelError):
    """A plug-in failed on some arcs. Their document stays pending, with the votes that it had."""


class IdleError(ModelError):
    """An extractor has nothing to work from. The message says what to add."""
