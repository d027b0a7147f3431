"""The one shape that every method of learning shares: material in, a folder of plain arrays out."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from kbbuilder.extractors.features import wording_of
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import Arc

Pairs = Mapping[str, Set[tuple[str, str]]]
"""By relation: the entity ids of heads and their tails."""


@dataclass(frozen=True, slots=True)
class Example:
    """An arc, or with `inverse` its mirror image, that is known to state a relation or known not to."""

    arc: Arc
    relation: str
    inverse: bool
    holds: bool = True


@dataclass(frozen=True)
class Material:
    """All that a knowledge base has to learn from, in an order that does not depend on the order of ingestion."""

    arcs: Sequence[Arc] = ()
    """Unlabelled: a bounded sample of the graph's arcs, which takes in those of the seeds and the known facts."""
    labelled: Sequence[Example] = ()
    """From people's verdicts, with every negative that they imply."""
    examples: Sequence[Example] = ()
    """The example sentences in the config."""
    seeds: Pairs = field(default_factory=dict)
    negative_seeds: Pairs = field(default_factory=dict)
    known: Pairs = field(default_factory=dict)
    beside: Sequence[Arc] = ()
    """The other arcs of the labelled sentences, which nobody judged."""
    struck: Sequence[Example] = ()
    """The negative examples in the config."""

    def struck_wordings(self, relation: str, symmetric: bool) -> set[str]:
        own = (each for each in self.struck if each.relation == relation)
        return {wording_of(each.arc, way) for each in own for way in ((False, True) if symmetric else (each.inverse,))}


@dataclass(frozen=True)
class Summary:
    """What a learner tells the user."""

    relations: Sequence[str]
    """Those that its model votes on."""
    lines: Sequence[str] = ()
    """What it found, such as a sentence for each wording."""
    lacking: Mapping[str, str] = field(default_factory=dict)
    """For a relation that has some of its kind of material but too little: what to add."""


class Learner(Protocol):
    def __call__(self, context: Context, material: Material, folder: Path) -> Summary:
        """Write a model into the empty folder, byte for byte the same for the same material and seed.

        Raises `IdleError`, saying what to add, if it can learn no relation.
        """
