"""What a report is drawn from: all of a small knowledge base, and a bounded part of a large one."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from kbbuilder.records.results import EntitySummary, Fact, Status
from kbbuilder.records.runs import Run
from kbbuilder.records.teaching import Evaluation


class Conflict(msgspec.Struct, frozen=True):
    """An entity's rival values for one relation."""

    entity: str
    relation: str
    rivals: int
    facts: tuple[str, ...]
    """The ids of the best few."""


class Quality(msgspec.Struct, frozen=True):
    """A measure on labels that the voters did not learn from, or why there is none."""

    method: Literal["file", "cross-validated", "unseen", "no labels", "learnt"]
    evaluation: Evaluation | None = None
    detail: str = ""
    """The file's name, or what stopped the measuring."""


class Survey(msgspec.Struct, frozen=True):
    name: str
    status: Status
    min_confidence: float
    facts: Sequence[Fact]
    """Those of `main`, those of `conflicts`, and the best of each relation."""
    main: Sequence[str]
    """The ids of the entities with the most facts, in that order."""
    entities: Sequence[EntitySummary]
    """Those of `facts`, and the most mentioned of the others."""
    degrees: Mapping[str, int]
    """How many facts each of `entities` has in the whole knowledge base."""
    conflicts: Sequence[Conflict] = ()
    all_conflicts: int = 0
    quality: Quality = Quality("no labels")
    runs: Sequence[Run] = ()
    """Newest first."""
