"""What the root node remembers of the folder that builds the graph."""

from collections.abc import Sequence
from typing import NamedTuple

from kbbuilder.graph.transaction import ROOT, Transaction


class Owner(NamedTuple):
    store: str
    """Neo4j's own id for the database, which is the same by whatever address it is reached."""
    settings: str | None
    """A hash of the config and models that last changed the graph. Graphs of format 2 have none."""
    folders: list[str]
    """Hashes of the hosts and paths of those folders with these settings that can keep no note of their own."""
    configured: bool
    """All that format 2 kept: whether the settings were other than the defaults."""


class Traces(NamedTuple):
    relations: list[str]
    least_confidence: float | None
    """Of any fact."""
    gazetteer: bool


def owner(tx: Transaction) -> Owner:
    return Owner(*tx.run("schema/owner", root=ROOT)[0])


def set_owner(tx: Transaction, settings: str, folders: Sequence[str]) -> None:
    tx.run("schema/set_owner", root=ROOT, settings=settings, folders=list(folders) or None)


def traces_of_settings(tx: Transaction) -> Traces:
    return Traces(*tx.run("schema/traces_of_settings")[0])


def has_data(tx: Transaction) -> bool:
    """Whether the database holds anything, ours or the user's, but the root and run history."""
    return bool(tx.run("schema/has_data")[0]["found"])
