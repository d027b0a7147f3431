"""The figures that most benchmarks print."""

from collections import Counter
from collections.abc import Hashable, Sequence


def scores(precision: float, recall: float) -> dict[str, float]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {"score": round(f1, 4), "precision": round(precision, 4), "recall": round(recall, 4)}


def b_cubed(mentions: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """Bagga and Baldwin's measure, from each mention's gold and predicted group."""
    both = Counter(mentions)
    gold, predicted = Counter(group for group, _ in mentions), Counter(group for _, group in mentions)
    precision = sum(count * count / predicted[group] for (_, group), count in both.items())
    recall = sum(count * count / gold[group] for (group, _), count in both.items())
    return scores(precision / len(mentions), recall / len(mentions))
