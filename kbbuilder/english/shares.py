"""The size of a share that the starter has pointed to."""

import re
from collections.abc import Sequence

from kbbuilder.records.scores import RelationScore

_PERCENTAGE = re.compile(r"(\d+(?:\.\d+)?) ?(?:%|(?:- )?per ?cent)", re.IGNORECASE)


def share_in(words: Sequence[str], score: RelationScore) -> float | None:
    """From 0 to 1, if the share is one percentage in figures."""
    text = next((" ".join(words[first:stop]) for name, first, stop in score.qualifiers if name == "share"), "")
    return float(match[1]) / 100 if (match := _PERCENTAGE.fullmatch(text)) else None
