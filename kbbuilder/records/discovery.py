"""What `discover`, `adopt` and `similar` return."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from kbbuilder.records.display import Displayed
from kbbuilder.records.multigraph import GraphArc

SHORT_ID = 12
"""An arc of the last discovery also goes by this many of its id's last characters."""


class Wording(msgspec.Struct, frozen=True):
    phrase: str
    inverse: bool
    """It reads from the tail to the head."""
    arcs: int

    def between(self, head: str, tail: str) -> str:
        return f"{tail} {self.phrase} {head}" if self.inverse else f"{head} {self.phrase} {tail}"


class Match(msgspec.Struct, frozen=True):
    """A declared relation that labels half or more of a cluster's arcs, or the built-in one that the cluster is."""

    relation: str
    inverse: bool
    """Its head is the cluster's tail."""
    share: float


class PhrasedArc(Displayed, msgspec.Struct, frozen=True):
    arc: GraphArc
    """Or its mirror image: whichever reads in the direction of the cluster, or of the arc that was asked about."""
    statement: str
    """The two names and the phrase that joins them."""
    similarity: float | None = None
    """The cosine with the arc that was asked about."""


class Cluster(Displayed, msgspec.Struct, frozen=True):
    """Arcs that seem to state one relation."""

    number: int
    name: str
    head: tuple[str, ...]
    tail: tuple[str, ...]
    """The arguments' usual types."""
    size: int
    """Its arcs in the sample."""
    wordings: tuple[Wording, ...]
    matches: tuple[Match, ...]
    examples: tuple[PhrasedArc, ...]

    def _glance(self) -> Mapping[str, object]:
        return {
            "number": self.number,
            "name": self.name,
            "types": f"{'|'.join(self.head)} → {'|'.join(self.tail)}",
            "size": self.size,
            "matches": ", ".join(match.relation for match in self.matches),
            "examples": "; ".join(example.statement for example in self.examples),
        }


class Adoption(Displayed, msgspec.Struct, frozen=True):
    """What was written to the config."""

    relation: str
    extended: bool
    """The relation was declared before, and kept all that it had."""
    head: tuple[str, ...]
    tail: tuple[str, ...]
    patterns: tuple[str, ...]
    seeds: tuple[tuple[str, str], ...]
    config: Path
    builtin: bool = False
    """The cluster was a built-in relation, which is now switched on and needs no training."""
