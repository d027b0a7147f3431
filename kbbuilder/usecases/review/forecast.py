"""What the answers so far suggest about one relation's other candidates.

It is Gaussian-process regression on the supervised model's features, around a first guess from the votes. An answer
updates it in one step, and merely asking lowers the variance of all that resembles the question. So a batch that goes
out with no answers is varied too.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags

NOISE = 0.3

Floats = NDArray[np.float64]


class Forecast:
    def __init__(self, rows: Sequence[Sequence[str]], guess: Floats) -> None:
        """`rows` are the candidates' features, and `guess` the chance that each holds."""
        self.mean, self.variance = guess.copy(), np.ones(len(rows))
        self._vectors = _unit_vectors(rows)
        self._factors = np.zeros((0, len(rows)), np.float32)
        """(observations, candidates): the Cholesky factor of the observations' kernel, extended to every candidate."""
        self._surprises: list[float] = []

    def observe(self, place: int, holds: bool | None) -> None:
        """None is a question that got no answer."""
        likeness = self._vectors @ self._vectors[place].toarray()[0]
        spread = np.sqrt(self.variance[place] + NOISE)
        factor = ((likeness - self._factors[:, place] @ self._factors) / spread).astype(np.float32)
        self._factors = np.vstack([self._factors, factor])
        self._surprises.append(0.0 if holds is None else (holds - self.mean[place]) / spread)
        self.mean += self._surprises[-1] * factor
        self.variance -= factor**2

    def forget(self) -> None:
        """Take back the last observation."""
        self._factors, factor = self._factors[:-1], self._factors[-1]
        self.mean -= self._surprises.pop() * factor
        self.variance += factor**2


def _unit_vectors(rows: Sequence[Sequence[str]]) -> csr_matrix:
    """A feature weighs more the rarer it is, but one that no two candidates share makes none alike."""
    counts = Counter(chain.from_iterable(rows))
    columns = {feature: column for column, feature in enumerate(each for each in counts if counts[each] > 1)}
    weights = np.log1p(len(rows) / np.array([counts[each] for each in columns]))
    shared = [[columns[feature] for feature in row if feature in columns] for row in rows]
    places = np.fromiter(chain.from_iterable(shared), np.intp)
    matrix = csr_matrix((weights[places], places, np.cumsum([0, *map(len, shared)])), (len(rows), len(columns)))
    lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel())
    return csr_matrix(diags(1 / np.maximum(lengths, 1e-9)) @ matrix)
