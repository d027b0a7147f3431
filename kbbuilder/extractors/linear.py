"""Logistic regression over named features, one yes-or-no model per label.

Features are strings and are stored only as 32-bit hashes, so a model holds no text. Fitting needs scikit-learn;
scoring, saving and loading do not.
"""

import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import IO, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

from kbbuilder.errors import ModelError
from kbbuilder.records import digest

Row = Sequence[str]
"""The features of one example. One that is listed twice counts twice."""
_CERTAIN = 12.0


@dataclass(frozen=True, eq=False)
class LinearModel:
    labels: tuple[str, ...]
    hashes: NDArray[np.uint32]
    """(features,), ascending."""
    weights: NDArray[np.float32]
    """(features, labels), each exactly a 16-bit float."""
    bias: NDArray[np.float32]
    """(labels,)"""

    @classmethod
    def fit(
        cls,
        rows: Sequence[Row],
        labels: Sequence[str],
        targets: ArrayLike,
        importance: ArrayLike = 1.0,
        *,
        inverse_penalty: float = 1.0,
        min_count: int = 1,
    ) -> Self:
        """Learn from `targets` (rows, labels): 1 for yes, 0 for no and NaN where nobody checked.

        `importance` weighs the examples and is broadcast to the shape of `targets`. Features seen in fewer than
        `min_count` rows are dropped. A label with only one answer always gives that answer.

        >>> model = LinearModel.fit([["buy"], ["sell"]], ["purchase"], [[1], [0]], inverse_penalty=100)
        >>> model.score([["buy", "today"], ["sell"]]).round().tolist()
        [[1.0], [0.0]]
        """
        from sklearn.linear_model import LogisticRegression

        answers = np.asarray(targets, dtype=np.float32).reshape(len(rows), len(labels))
        importances = np.broadcast_to(np.asarray(importance, dtype=np.float64), answers.shape)
        seen, counts = np.unique(_hashes(rows), return_counts=True)
        hashes = seen[counts >= min_count]
        matrix = _matrix(rows, hashes)
        weights = np.zeros((len(hashes), len(labels)), np.float32)
        bias = np.zeros(len(labels), np.float32)
        for column in range(len(labels)):
            known = np.flatnonzero(~np.isnan(answers[:, column]))
            answer = answers[known, column] > 0.5
            if answer.all() or not answer.any() or not len(hashes):
                bias[column] = (2 * answer.mean() - 1) * _CERTAIN if len(known) else -_CERTAIN
                continue
            learner = LogisticRegression(C=inverse_penalty, solver="liblinear", intercept_scaling=5, random_state=0)
            learner.fit(matrix[known], answer, sample_weight=importances[known, column])
            weights[:, column], bias[column] = learner.coef_[0], learner.intercept_[0]
        return cls(tuple(labels), hashes, weights.astype(np.float16).astype(np.float32), bias)

    def pruned(self, least: float) -> Self:
        """The model without its weights smaller than `least`."""
        weights = np.where(np.abs(self.weights) < least, np.float32(0), self.weights)
        kept = weights.any(axis=1)
        return type(self)(self.labels, self.hashes[kept], weights[kept], self.bias)

    def score(self, rows: Sequence[Row]) -> NDArray[np.float64]:
        """Probabilities, (rows, labels). A row's do not depend on the other rows."""
        return np.asarray(expit(_matrix(rows, self.hashes) @ self.weights + self.bias), dtype=np.float64)

    def reason(self, row: Row, label: str, count: int = 3) -> str:
        """The features of `row` that speak most for `label`."""
        columns, known = _columns(_hashes([row]), self.hashes)
        weights = self.weights[columns[known], self.labels.index(label)]
        weighed = {(-weight, feature) for feature, weight in zip(compress(row, known), weights, strict=True)}
        return "; ".join(feature for weight, feature in sorted(weighed)[:count] if weight < 0)

    @property
    def version(self) -> str:
        return digest(self.labels, *(crc32(array.tobytes()) for array in (self.hashes, self.weights, self.bias)))

    def save(self, file: Path | IO[bytes]) -> None:
        """Write plain arrays. A path should end in .npz."""
        weights = self.weights.astype(np.float16)
        np.savez_compressed(file, labels=np.array(self.labels), hashes=self.hashes, weights=weights, bias=self.bias)

    @classmethod
    def load(cls, file: Path | IO[bytes]) -> Self:
        try:
            with np.load(file, allow_pickle=False) as arrays:
                labels, weights = tuple(arrays["labels"].tolist()), arrays["weights"].astype(np.float32)
                model = cls(labels, arrays["hashes"], weights, arrays["bias"])
        except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise ModelError(f"{file} is not a linear model ({error}); train it again") from error
        if model.weights.shape != (len(model.hashes), len(labels)) or model.bias.shape != (len(labels),):
            raise ModelError(f"the arrays in {file} do not fit each other; train it again")
        return model


def _hashes(rows: Iterable[Row]) -> NDArray[np.uint32]:
    return np.array([crc32(feature.encode(errors="replace")) for row in rows for feature in row], np.uint32)


def _columns(found: NDArray[np.uint32], hashes: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each of `found` is in `hashes`, and whether it is there at all."""
    columns = np.searchsorted(hashes, found)
    known = columns < len(hashes)
    known[known] = hashes[columns[known]] == found[known]
    return columns, known


def _matrix(rows: Sequence[Row], hashes: NDArray[np.uint32]) -> csr_matrix:
    columns, known = _columns(_hashes(rows), hashes)
    owners = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.intp))
    ones = np.ones(int(known.sum()), np.float32)
    return csr_matrix((ones, (owners[known], columns[known])), shape=(len(rows), len(hashes)))
