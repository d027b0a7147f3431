"""Turns the network's chances into confidences that mean what they say. scripts/calibrate_starter.py fits it."""

import math
from functools import cache
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("calibration.json")
HELD_AT = 0.69
"""Just under the default threshold."""
_SUREST = 0.999


class Calibration(msgspec.Struct, frozen=True):
    """confidence = sigmoid(slope * logit(chance) + per_length * length + per_rival * rival + offsets)

    The network scores each pair alone. It is less often right in a long sentence, and where it gives the same head
    another tail for the relation. `rival` is its chance for that other tail.
    """

    slope: float = 1.0
    per_length: float = 0.0
    per_rival: float = 0.0
    offset: float = 0.0
    offsets: dict[str, float] = {}
    held: tuple[str, ...] = ()
    """The relations that were right too seldom on validation data to be believed by default."""

    def confidence(self, relation: str, chance: float, length: int, rival: float) -> float:
        """`length` is the sentence's, in characters."""
        odds = self.slope * log_odds(chance) + self.per_length * doublings(length) + self.per_rival * rival
        odds += self.offset + self.offsets.get(relation, 0)
        return min(1 / (1 + math.exp(-odds)), HELD_AT if relation in self.held else 1)


def doublings(length: int) -> float:
    """From a usual sentence's length, within bounds."""
    return math.log2(min(max(length, 40), 400) / 150)


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))


@cache
def shipped_calibration() -> Calibration:
    return msgspec.json.decode(FILE.read_bytes(), type=Calibration)
