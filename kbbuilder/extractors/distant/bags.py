"""Logistic regression on sentences, from labels on bags of them that mark only some of the positives.

    P(sentence states it) = sigmoid(x . w + b)
    P(bag states it)      = 1 - product over its sentences of (1 - P(sentence states it))        at least one
    P(bag is listed)      = coverage * (LEAK + (1 - LEAK) * P(bag states it))                    positive-unlabelled

So an unlisted bag counts against its sentences only as far as the table is complete, and once one sentence explains a
listed bag, the others get no credit for it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

SURE = 0.95
"""The coverage of a bag whose label is reliable. Short of 1, so that a mistake in the table has a bounded cost."""
_LEAK = 0.005
_PRIOR_BIAS = -3.0
_BIAS_PENALTY = 0.05
_MAX_ITERATIONS = 200

Floats = NDArray[np.float64]


class Bag(NamedTuple):
    rows: Sequence[int]
    listed: bool
    coverage: float = SURE
    weight: float = 1.0


def fit(matrix: csr_matrix, bags: Sequence[Bag], penalty: float) -> tuple[Floats, float]:
    """The weights and bias of greatest likelihood, under an L2 `penalty`. `matrix` is (sentences, features)."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    sentences = matrix[[row for bag in bags for row in bag.rows]]
    transposed = sentences.T.tocsr()
    owner = np.repeat(np.arange(len(bags)), [len(bag.rows) for bag in bags])
    listed, coverage, weight = (np.array(column) for column in list(zip(*bags, strict=True))[1:])

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, shift = parameters[:-1], parameters[-1]
        logits = sentences @ weights + _PRIOR_BIAS + shift
        silent = np.exp(-np.bincount(owner, np.logaddexp(0, logits), len(bags)))
        span = np.minimum(coverage, SURE) * (1 - _LEAK)
        chance = np.minimum(coverage, SURE) - span * silent
        likelihood = np.where(listed, chance, 1 - chance)
        pull = (weight * np.where(listed, -1, 1) / likelihood * span * silent)[owner] * expit(logits)
        value = -weight @ np.log(likelihood) + (penalty * weights @ weights + _BIAS_PENALTY * shift**2) / 2
        return float(value), np.append(transposed @ pull + penalty * weights, pull.sum() + _BIAS_PENALTY * shift)

    with threadpool_limits(1):  # The order of a sum depends on the number of threads.
        options = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-7}
        found = minimize(loss, np.zeros(matrix.shape[1] + 1), jac=True, method="L-BFGS-B", options=options).x
    return found[:-1], _PRIOR_BIAS + float(found[-1])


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
