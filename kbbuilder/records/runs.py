"""The history of a knowledge base: what each command that changed it did, and what one would do."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from kbbuilder.records.documents import Refusal

Outcome = Literal["running", "done", "failed", "stopped", "killed"]
Action = Literal["add", "update", "move", "remove", "unimport"]

NAMED = 100
"""How many moves, clashes and missing documents a report names."""


class Change(msgspec.Struct, frozen=True):
    """A fact that a run gained or lost. An end is None once no document mentions that entity."""

    head: str | None
    relation: str
    tail: str | None


class Run(msgspec.Struct, frozen=True):
    kb_id: str
    command: str
    started: str
    """ISO 8601, in UTC."""
    seconds: float
    outcome: Outcome
    """`stopped` was asked to stop. `killed` ended, or lost its connection, without a word."""
    host: str
    error: str | None = None
    places: tuple[str, ...] = ()
    """The first few of the folders and feeds that it read from."""
    timings: Mapping[str, float] = {}
    """Seconds by stage."""
    locked_seconds: float = 0
    """How long it kept other jobs from writing."""
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    moved: int = 0
    arcs: int = 0
    labelled: int = 0
    refused: int = 0
    refusals: tuple[str, ...] = ()
    """The first hundred, each with its reason."""
    crashes: int = 0
    """How many of them killed the process that parsed or labelled them."""
    gained: int = 0
    lost: int = 0
    """Facts, net: one that it retracted and published again is in neither count."""
    gained_facts: tuple[Change, ...] = ()
    lost_facts: tuple[Change, ...] = ()
    """The hundred most confident of each. `status` leaves them out."""


class Move(msgspec.Struct, frozen=True):
    """A file that has vanished, and the one that now has its documents."""

    old: str
    new: str


class Clash(msgspec.Struct, frozen=True):
    """Sources that give one URL different texts."""

    url: str
    used: str
    others: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"{self.url} has a different text in {', '.join(self.others)} than in {self.used}. "
            "The text of the latter is used while it holds the URL, because its name sorts last"
        )


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    action: Action
    """`unimport` takes out the known facts or labels that a file gave."""
    document: str
    source: str
    moved_from: str | None = None


class Plan(msgspec.Struct, frozen=True):
    """What a run would do. The counts are those of `IngestReport`."""

    added: int
    updated: int
    unchanged: int
    removed: int
    missing: int
    refused: tuple[Refusal, ...]
    steps: tuple[Step, ...]
    moved: int = 0
    missing_names: tuple[str, ...] = ()
    clashes: tuple[Clash, ...] = ()
    reviewed: int = 0
    """The reviewed sentences that would outlive their documents or, with `forget`, be erased."""
