"""What the starter model read in a sentence. It is stored with the parse, and names a mention by its main token."""

from typing import Literal, get_args

import msgspec

Status = Literal["asserted", "former", "planned", "denied", "supposed", "asked"]
STATUSES: tuple[Status, ...] = get_args(Status)
STATED: tuple[Status, ...] = ("asserted", "former")
HYPOTHETICAL: tuple[Status, ...] = ("planned", "supposed", "asked")
LIKELY = 0.5
"""From this chance on, a relation is taken to be what joins its two mentions."""
Spans = tuple[tuple[str, int, int], ...]


class Statuses(msgspec.Struct, frozen=True, array_like=True):
    """The chance of each way in which a sentence can put a relation. They add up to one."""

    asserted: float
    former: float
    planned: float
    denied: float
    supposed: float
    asked: float

    def chance(self, among: tuple[Status, ...]) -> float:
        return float(sum(getattr(self, status) for status in among))

    @property
    def likeliest(self) -> Status:
        """First whether it is stated, hypothetical or denied; then in which way."""
        if self.asserted > 0.5:
            return "asserted"
        group: tuple[Status, ...] = max((STATED, HYPOTHETICAL, ("denied",)), key=self.chance)
        return max(group, key=lambda status: getattr(self, status))


class RelationScore(msgspec.Struct, frozen=True, array_like=True):
    head: int
    tail: int
    relation: str
    chance: float
    """That the sentence puts this relation between the two, in any status."""
    statuses: Statuses
    qualifiers: Spans = ()
    """Each of from, to, amount, share and title that the sentence gives, with its range of tokens."""
    certainty: float = 1.0
    """That both mentions were rightly cut and rightly resolved."""

    def overall(self, among: tuple[Status, ...] = STATED) -> float:
        """The chance that the relation, its mentions and its status are all right, before calibration."""
        return self.chance * self.statuses.chance(among) * self.certainty


class PairStatus(msgspec.Struct, frozen=True, array_like=True):
    """How a sentence puts whatever joins two mentions, which are in reading order. A plain assertion is not stored."""

    first: int
    second: int
    status: Status
    qualifiers: Spans = ()
    """As in a `RelationScore`, for a pair that has none from the first to the second."""
