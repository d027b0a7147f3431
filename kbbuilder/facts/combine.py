"""One confidence from the votes that an arc has for one relation in one direction."""

from collections.abc import Mapping

from kbbuilder.records import Vote

_AGREEMENT = 0.4
"""How much of its score a vote adds beside a stronger one. Extractors read the same words, so they are not
independent witnesses."""


def combine(votes: Mapping[str, Vote]) -> float:
    """`votes` are by extractor. Their scores are taken as calibrated, so one vote alone keeps its score.

    >>> round(combine({name: Vote("arc", "spouse", False, 0.8) for name in ("patterns", "starter")}), 3)
    0.864
    """
    best, *others = sorted((vote.score for vote in votes.values()), reverse=True)
    doubt = 1 - best
    for score in others:
        doubt *= 1 - _AGREEMENT * score
    return 1 - doubt
