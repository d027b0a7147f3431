"""What `train` and `evaluate` return."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from kbbuilder.records.display import Displayed

COMBINED = "combined"
"""Stands for an extractor's name where all their votes are taken together."""

State = Literal["trained", "current", "idle", "retired", "failed"]


class Outcome(msgspec.Struct, frozen=True):
    """What training did about one model."""

    name: str
    state: State
    version: str | None = None
    relations: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    """What it found or, if it has no new model, why."""
    lacking: Mapping[str, str] = {}
    """For a relation with too little of this method's material: what to add."""


class TrainReport(Displayed, msgspec.Struct, frozen=True):
    models: tuple[Outcome, ...]
    warnings: tuple[str, ...]
    """Material that could not be used, and argument types that match no arc."""
    untaught: tuple[str, ...]
    """The user's relations that no extractor can find."""
    ok: bool
    """False if a method failed, or if the user has relations of their own and all are untaught."""

    def outcome(self, name: str) -> Outcome | None:
        return next((each for each in self.models if each.name == name), None)


class Score(msgspec.Struct, frozen=True):
    """How one extractor, or `COMBINED`, does on one relation, or with None on all that it covers."""

    extractor: str
    relation: str | None
    precision: float
    recall: float
    f1: float
    gold: int
    """How many of the held-out labels say that the relation holds."""
    found: int
    right: int


class Assumptions(msgspec.Struct, frozen=True):
    """How well the modelling assumptions hold for one relation, each from 0 to 1."""

    relation: str
    facts: int
    """How many were looked at."""
    adjacency: float | None
    """The share of the arcs parallel to a labelled one that have its label. None if no labelled arc has any."""
    with_parallel_arcs: int
    """The facts that `adjacency` is the mean of."""
    one_to_one: float
    """The share of facts whose head has no other tail, and whose tail no other head."""
    biclique: float
    """The share of all pairs of a head and a tail that are facts."""


class Level(msgspec.Struct, frozen=True):
    """The combined answers on one relation whose confidence, rounded down to hundredths, is this."""

    relation: str
    confidence: float
    right: int
    wrong: int


class Evaluation(Displayed, msgspec.Struct, frozen=True):
    scores: tuple[Score, ...]
    sentences: int
    """How many distinct labelled texts were measured on."""
    threshold: float
    warnings: tuple[str, ...] = ()
    assumptions: tuple[Assumptions, ...] = ()
    """Measured on the graph, not on the labelled sentences."""
    levels: tuple[Level, ...] = ()
    """At every confidence, for plots of precision, recall and calibration."""
