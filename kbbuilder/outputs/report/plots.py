"""The points of the precision-recall and calibration plots, from an evaluation's counts of right and wrong answers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kbbuilder.records.intervals import wilson
from kbbuilder.records.teaching import COMBINED, Evaluation, Level

MIN_GOLD = 5
"""A relation with fewer true labels gets no plots of its own."""
MIN_SENTENCES = 10
"""With fewer labelled sentences, or fewer than `MIN_GOLD` true labels in all, a figure would only mislead."""
MAX_RELATIONS = 18
MANY_ANSWERS = 200
"""From this many, calibration has ten bins and not five."""


class Cut(NamedTuple):
    """What believing everything from this confidence up would give."""

    confidence: float
    recall: float
    precision: float


class Bin(NamedTuple):
    """Answers of much the same confidence, the share that was right, and its 95% interval."""

    confidence: float
    share: float
    low: float
    high: float
    answers: int


class Plot(NamedTuple):
    relation: str | None
    gold: int
    curve: list[Cut]
    believed: Cut | None
    """At the knowledge base's own threshold."""
    bins: list[Bin]


def plots(evaluation: Evaluation, threshold: float) -> list[Plot]:
    """For all relations together, then for those with most labels. There are none for too few labels."""
    gold = {score.relation: score.gold for score in evaluation.scores if score.extractor == COMBINED}
    if evaluation.sentences < MIN_SENTENCES or gold.get(None, 0) < MIN_GOLD:
        return []
    own = [name for name in gold if name and gold[name] >= MIN_GOLD and len(gold) > 2]
    drawn = []
    for relation in (None, *sorted(own, key=lambda name: (-gold[name], name))[:MAX_RELATIONS]):
        levels = [level for level in evaluation.levels if relation in (None, level.relation)]
        curve = _curve(levels, gold.get(relation, 0))
        believed = next((cut for cut in reversed(curve) if cut.confidence >= threshold), None)
        drawn.append(Plot(relation, gold.get(relation, 0), curve, believed, _bins(levels)))
    return drawn


def _curve(levels: Sequence[Level], gold: int) -> list[Cut]:
    cuts = {}
    right = found = 0
    for level in sorted(levels, key=lambda level: -level.confidence):
        right, found = right + level.right, found + level.right + level.wrong
        cuts[level.confidence] = Cut(level.confidence, right / max(gold, 1), right / found)
    return list(cuts.values())


def _bins(levels: Sequence[Level]) -> list[Bin]:
    count = 10 if sum(level.right + level.wrong for level in levels) >= MANY_ANSWERS else 5
    groups: dict[int, list[Level]] = defaultdict(list)
    for level in levels:
        groups[min(round(level.confidence * 100) * count // 100, count - 1)].append(level)
    bins = []
    for _, group in sorted(groups.items()):
        right, answers = sum(level.right for level in group), sum(level.right + level.wrong for level in group)
        confidence = sum(level.confidence * (level.right + level.wrong) for level in group) / answers
        bins.append(Bin(confidence, right / answers, *wilson(right, answers), answers))
    return bins
