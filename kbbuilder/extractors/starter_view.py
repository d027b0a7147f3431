"""The built-in relations that the starter read between two mentions, as evidence about a user's relation.

The scores are stored with every parse, whichever built-in relations are switched on, so they cost nothing here.
"""

from kbbuilder.records import Mention, Sentence
from kbbuilder.records.statements import scores_in

FEATURE = "starter reads "
POSSIBLE, SURE = 0.3, 0.7

Builtin = tuple[str, bool]
"""A built-in relation, and whether it runs from the pair's tail to its head."""


def builtins_between(sentence: Sentence, head: Mention, tail: Mention) -> dict[Builtin, float]:
    """The chance of each that is at least `POSSIBLE`, whether the sentence asserts it or not."""
    scores = scores_in(sentence)
    return {
        (name, inverse): score.chance
        for inverse, ends in ((False, (head, tail)), (True, (tail, head)))
        for name, score in scores.between(*ends).items()
        if score.chance >= POSSIBLE
    }


def starter_features(sentence: Sentence, head: Mention, tail: Mention) -> list[str]:
    """For a linear model. A sure reading is listed twice."""
    return [
        f"{FEATURE}T {name} H" if inverse else f"{FEATURE}H {name} T"
        for (name, inverse), chance in sorted(builtins_between(sentence, head, tail).items())
        for _ in range(1 + (chance >= SURE))
    ]
