"""Steps: arcs as the starter GNN sees them, with what the starter read in each and when that held."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from kbbuilder.records.qualifiers import Tenure

STEP_SAMPLE = 16
"""Other documents are shown this many of the steps that say something of an entity."""
ENOUGH_SUPPORT = 3


class Reading(msgspec.Struct, frozen=True, array_like=True):
    relation: str
    inverse: bool
    chance: float
    """The starter's own, that the sentence states it. No calibration, vote or verdict changes it."""


class Step(msgspec.Struct, frozen=True, array_like=True):
    """An arc whose sentence asserts what it says, now or of the past. Its ends are in the order of its best reading."""

    arc: str
    sentence: int
    """A checksum, which copies of the sentence share."""
    head: str
    tail: str
    types: tuple[str, str]
    readings: tuple[Reading, ...]
    """The best first. There are none if the starter knows no relation between the two."""
    length: int
    rival: float
    """What the starter's calibration needs: the sentence's length, and its chance for another tail."""
    tenure: Tenure = Tenure()
    date: str | None = None
    """The value of the tail, if that is a date."""
    support: int = 1
    """How many sentences of a sample it stands for, up to `ENOUGH_SUPPORT`."""

    @property
    def chance(self) -> float:
        return self.readings[0].chance if self.readings else 0.0


def summarised(sample: Iterable[Step]) -> tuple[Step, ...]:
    """One step for each thing that a sample says, so that hearing it yet again seldom changes anything."""
    alike: dict[tuple[str, str, Tenure], list[Step]] = defaultdict(list)
    for step in sample:
        alike[step.readings[0].relation, step.tail, step.tenure].append(step)
    return tuple(sorted(map(_surest, alike.values()), key=lambda step: step.arc))


def _surest(alike: Sequence[Step]) -> Step:
    support = min(len({each.sentence for each in alike}), ENOUGH_SUPPORT)
    return replace(max(alike, key=lambda step: round(step.chance, 1)), support=support)
