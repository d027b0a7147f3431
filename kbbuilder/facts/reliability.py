"""Learns how far to trust each extractor: from votes on labels that the voters never saw, or from their agreement."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from kbbuilder.facts.combine import Scores, Weights, terms, without

MIN_CASES = 10
"""Measuring a relation takes this many right votes, and as many wrong ones."""
CONFIDENT = 0.5
MAX_RECALL = 0.8
_IMAGINED_MISSES = 5
_NOTABLY = 0.98
_SHARED_PENALTY = 1.0
_OWN_PENALTY = 10.0

Case = tuple[Scores, bool]
"""The votes on an arc, and whether the relation holds."""


def is_measurable(cases: Sequence[Case]) -> bool:
    right = sum(holds for _, holds in cases)
    return min(right, len(cases) - right) >= MIN_CASES


def measure(cases: Mapping[str, Sequence[Case]], voters: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[float, ...]]:
    """Logistic weights for each relation's `terms`. None is negative, so a higher score never lowers the confidence.

    Relations with the same voters are fitted together, starting from plain pooling; each then moves as far from that
    as its own labels justify.
    """
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for relation in sorted(cases):
        groups[voters[relation]].append(relation)
    weights = {}
    for extractors, relations in groups.items():
        pooling = np.array([0.0, 1.0] + [0.0] * 2 * len(extractors))
        shared = _fit([case for name in relations for case in cases[name]], extractors, pooling, _SHARED_PENALTY)
        for name in relations:
            weights[name] = tuple(_fit(cases[name], extractors, shared, _OWN_PENALTY).round(4).tolist())
    return weights


def helps(extractor: str, cases: Sequence[Case], voters: tuple[str, ...]) -> bool:
    """Whether its votes lower the squared error, when each half of the cases is judged by weights from the other."""
    if not is_measurable(cases):
        return False
    others = [(without(scores, [extractor]), holds) for scores, holds in cases]
    return _error(cases, voters) < _NOTABLY * _error(others, voters)


def _error(cases: Sequence[Case], voters: tuple[str, ...]) -> float:
    error, middle = 0.0, len(cases) // 2
    for fitted, judged in ((cases[:middle], cases[middle:]), (cases[middle:], cases[:middle])):
        voted = [case for case in fitted if case[0]]
        weights = Weights("", voters, measure({"": voted}, {"": voters})[""] if voted else ())
        error += sum(((weights.confidence(scores) if scores else 0) - holds) ** 2 for scores, holds in judged)
    return error


def recalls(ballots: Sequence[Scores], models: Collection[str]) -> dict[str, float]:
    """The share of the other extractors' confident votes that each model confirms, taken low where they are few.

    >>> recalls([{"patterns": 0.9, "distant": 0.8}] * 3 + [{"patterns": 0.9}] * 2 + [{"distant": 0.9}], ["distant"])
    {'distant': 0.3}
    """
    found = {}
    for model in sorted(models):
        others = [each for each in ballots if any(s >= CONFIDENT for name, s in each.items() if name != model)]
        confirmed = sum(each.get(model, 0.0) >= CONFIDENT for each in others)
        found[model] = round(min(MAX_RECALL, confirmed / (len(others) + _IMAGINED_MISSES)), 2)
    return found


def _fit(
    cases: Sequence[Case], extractors: Sequence[str], prior: NDArray[np.float64], penalty: float
) -> NDArray[np.float64]:
    from scipy.optimize import minimize
    from scipy.special import expit

    rows = np.array([terms(scores, extractors) for scores, _ in cases])
    answers = np.array([holds for _, holds in cases], np.float64)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, drift = rows @ weights, weights - prior
        value = np.logaddexp(0, odds).sum() - answers @ odds + penalty * drift @ drift / 2
        return float(value), rows.T @ (expit(odds) - answers) + penalty * drift

    bounds = [(None, None)] + [(0, None)] * (len(prior) - 1)
    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x, np.float64)
