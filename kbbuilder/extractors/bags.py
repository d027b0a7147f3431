"""Logistic regression on sentences, from labels on bags of them that mark only some of the positives.

    P(sentence states it) = sigmoid(x . w + b)
    P(bag states it)      = sum over its sentences of softmax(x . w) * P(sentence states it)     at least one
    P(bag is listed)      = coverage * (LEAK + (1 - LEAK) * P(bag states it))                    positive-unlabelled

So an unlisted bag counts against its sentences only as far as the table is complete, and once one sentence explains a
listed bag, the others get no credit for it. A bag is as sure as its surest sentence, just as a fact is: a noisy-or
would take many vague sentences about a famous pair for one clear statement.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

SURE = 0.95
"""The coverage of a bag whose label is reliable. Short of 1, so that a mistake in the table has a bounded cost."""
LABELLED = 0.995
"""The same for a sentence that was judged by itself."""
_LEAK = 0.005
_PRIOR_BIAS = -3.0
_BIAS_PENALTY = 0.05
_MAX_ITERATIONS = 200
_MAX_LOGIT = 40
_PENALTIES = 8.0, 2.0, 0.5
FOLDS = 3

Floats = NDArray[np.float64]


class Bag(NamedTuple):
    rows: list[int]
    listed: bool
    coverage: float = SURE
    weight: float = 1.0
    group: str = ""
    """A hash. Bags with the same one are held out together."""


def fold_of(bag: Bag) -> int:
    return crc32(bag.group.encode()) % FOLDS


def fit(
    matrix: csr_matrix | Floats, bags: Sequence[Bag], penalty: float, offsets: Floats | None = None
) -> tuple[Floats, float]:
    """The weights and bias of greatest likelihood, under an L2 `penalty`. `matrix` is (sentences, features).

    `offsets` are another model's log-odds for the sentences, which these add to.
    """
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    likelihood, prior = Likelihood(matrix, bags, offsets), _PRIOR_BIAS if offsets is None else 0.0

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, shift = parameters[:-1], parameters[-1]
        value, pull = likelihood.loss(weights, prior + shift)
        value += (penalty * weights @ weights + _BIAS_PENALTY * shift**2) / 2
        return value, np.append(pull @ likelihood.sentences + penalty * weights, pull.sum() + _BIAS_PENALTY * shift)

    with threadpool_limits(1):  # The order of a sum depends on the number of threads.
        options = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-6}
        found = minimize(loss, np.zeros(matrix.shape[1] + 1), jac=True, method="L-BFGS-B", options=options).x
    return found[:-1], prior + float(found[-1])


def fit_tuned(matrix: csr_matrix, bags: Sequence[Bag]) -> tuple[Floats, float, Floats]:
    """`fit` with the penalty that best predicts held-out bags: a clean table is trusted, and a noisy one is not.

    Also gives the log-odds that each sentence had while its bag was held out.
    """

    def held_out(penalty: float) -> tuple[float, Floats]:
        loss, odds = 0.0, np.zeros(matrix.shape[0])
        for fold in range(FOLDS):
            held, others = ([bag for bag in bags if (fold_of(bag) == fold) == side] for side in (True, False))
            if held and others:
                weights, bias = _fit_scaled(matrix, others, penalty)
                loss += Likelihood(matrix, held).loss(weights, bias)[0]
                rows = [row for bag in held for row in bag.rows]
                odds[rows] = matrix[rows] @ weights + bias
        return loss, odds

    best, (least, odds) = _PENALTIES[0], held_out(_PENALTIES[0])
    for penalty in _PENALTIES[1:]:
        if (tried := held_out(penalty))[0] >= least:
            break
        best, (least, odds) = penalty, tried
    return *_fit_scaled(matrix, bags, best), odds


def _fit_scaled(matrix: csr_matrix, bags: Sequence[Bag], penalty: float) -> tuple[Floats, float]:
    """Gives more room to the features that listed and unlisted bags differ in, as in Wang and Manning's NB-SVM."""
    inside, outside = (
        sorted({row for bag in bags if bag.listed == side for row in bag.rows}) for side in (True, False)
    )
    odds = (len(inside) + 1) / (len(outside) + 1)
    hits, misses = (matrix[rows].getnnz(axis=0) for rows in (inside, outside))
    smoothing = 2 * max(1, 1 / (4 * odds))
    scale = 0.3 + 0.5 * np.abs(np.log((hits / odds + smoothing) / (misses + smoothing)))
    weights, bias = fit(matrix.multiply(scale).tocsr(), bags, penalty)
    return weights * scale, bias


class Likelihood:
    def __init__(self, matrix: csr_matrix | Floats, bags: Sequence[Bag], offsets: Floats | None = None) -> None:
        rows = [row for bag in bags for row in bag.rows]
        self.sentences, self._offsets = matrix[rows], 0.0 if offsets is None else offsets[rows]
        self._owner = np.repeat(np.arange(len(bags)), [len(bag.rows) for bag in bags])
        self._listed = np.array([bag.listed for bag in bags])
        self._coverage = np.array([bag.coverage for bag in bags])
        self._weight = np.array([bag.weight for bag in bags])

    def loss(self, weights: Floats, bias: float) -> tuple[float, Floats]:
        """The negative log likelihood, and its derivative by each sentence's logit."""
        logits = self.sentences @ weights + bias + self._offsets
        stated, owner = expit(logits), self._owner
        attention = np.exp(logits.clip(-_MAX_LOGIT, _MAX_LOGIT))
        attention /= np.bincount(owner, attention)[owner]
        pooled = np.bincount(owner, attention * stated)
        chance = self._coverage * (_LEAK + (1 - _LEAK) * pooled)
        likelihood = np.where(self._listed, chance, 1 - chance)
        pull = self._weight * np.where(self._listed, -1, 1) * self._coverage * (1 - _LEAK) / likelihood
        gradient = pull[owner] * attention * (stated * (2 - stated) - pooled[owner])
        return float(-(self._weight * np.log(likelihood)).sum()), gradient


def matrix_of(rows: Iterable[Mapping[str, float]], columns: Mapping[str, int]) -> csr_matrix:
    """Rows of named values as a matrix. Names that have no column are left out."""
    values, places, ends = [], [], [0]
    for row in rows:
        for feature, value in row.items():
            if feature in columns:
                values.append(value)
                places.append(columns[feature])
        ends.append(len(values))
    return csr_matrix((values, places, ends), shape=(len(ends) - 1, len(columns)), dtype=np.float64)
