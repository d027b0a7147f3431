"""A second opinion beside a model of words, from the starter's vectors, where held-out material shows a gain.

    log-odds = share * the word model's log-odds + vector . weights + bias

The two models are fitted apart, and their shares to what each said of sentences that it had not seen. The word model
stays whole, and votes alone once the starter has other weights.
"""

import zipfile
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from kbbuilder.errors import ModelError
from kbbuilder.extractors.bags import FOLDS, Bag, Floats, Likelihood, fit, fold_of
from kbbuilder.extractors.pair_vectors import (
    WIDTH,
    MentionPair,
    pair_vectors,
    principal_axes,
    vectors_version,
)
from kbbuilder.extractors.store import StoredModel
from kbbuilder.records import digest

MIN_POSITIVES = 30
MAX_PAIRS = 10_000
"""The starter reads at most this many pairs of mentions in training."""
HOPELESS = 0.005
"""A pair that the word model scores lower is not worth reading again."""
_AXES = 192
_PENALTIES = 0.3, 0.1, 0.03
_WORTHWHILE = 0.01
"""The share of the held-out loss that the vectors must save."""
_EVEN_SHARES = 100.0
"""The penalty on any other shares than half and half."""
_SURE = 1e-6
_BATCH = 2000


class Lesson(NamedTuple):
    """What one relation is refined from. The bags' rows index the pairs, and `odds` too."""

    bags: Sequence[Bag]
    odds: Floats
    """Held out: by a word model that did not learn from the row."""


def refine(pairs: Sequence[MentionPair], lessons: Mapping[str, Lesson], folder: Path) -> list[str]:
    """Write the refinements that are worth their cost, and return their relations."""
    lessons = {name: each for name, each in _bounded(lessons).items() if _positives(each.bags) >= MIN_POSITIVES}
    if not lessons:
        return []
    rows = sorted({row for each in lessons.values() for bag in each.bags for row in bag.rows})
    vectors = pair_vectors([pairs[row] for row in rows])
    found = {}
    with threadpool_limits(1):  # The order of a sum depends on the number of threads.
        axes, mean = principal_axes(vectors, _AXES), vectors.mean(axis=0)
        reduced, places = (vectors - mean) @ axes, {row: place for place, row in enumerate(rows)}
        for name, (bags, odds) in lessons.items():
            renumbered = [bag._replace(rows=[places[row] for row in bag.rows]) for bag in bags]
            if fitted := _fitted(reduced.astype(np.float64), renumbered, odds[rows]):
                share, own, bias = fitted
                found[name] = np.array([share, bias - mean @ axes @ own, *(axes @ own)], np.float32)
    if found:
        np.savez_compressed(_file(folder), relations=np.array([*found]), weights=np.array([*found.values()]))
    return list(found)


def _positives(bags: Sequence[Bag]) -> float:
    return sum(bag.weight for bag in bags if bag.listed)


def _bounded(lessons: Mapping[str, Lesson]) -> dict[str, Lesson]:
    """A sample of the groups of bags, the same for all relations, without the bags that will never be refined."""
    hopeful = {
        name: [bag for bag in bags if expit(odds[bag.rows].max()) >= HOPELESS] for name, (bags, odds) in lessons.items()
    }
    rows: set[int] = set()
    last = ""
    for bag in sorted((bag for bags in hopeful.values() for bag in bags), key=lambda bag: bag.group):
        if len(rows) >= MAX_PAIRS and bag.group != last:
            break
        rows.update(bag.rows)
        last = bag.group
    return {name: Lesson([b for b in own if b.group <= last], lessons[name].odds) for name, own in hopeful.items()}


def _fitted(vectors: Floats, bags: Sequence[Bag], words: Floats) -> tuple[float, Floats, float] | None:
    """The share of the word model's log-odds, and the weights and bias that add to it."""
    folds = [([b for b in bags if fold_of(b) != f], [b for b in bags if fold_of(b) == f]) for f in range(FOLDS)]
    if not all(rest and held for rest, held in folds):
        return None

    def mixed(*opinions: Floats) -> tuple[float, Floats, float]:
        columns = np.column_stack(opinions)
        moves, bias = fit(columns, bags, _EVEN_SHARES, even := columns.mean(axis=1))
        return Likelihood(columns, bags, even).loss(moves, bias)[0], moves + 1 / len(opinions), bias

    def held_out(penalty: float) -> Floats:
        odds = np.zeros(len(vectors))
        for rest, held in folds:
            (weights, bias), rows = fit(vectors, _singly(rest), penalty), [row for bag in held for row in bag.rows]
            odds[rows] = vectors[rows] @ weights + bias
        return odds

    tried = {penalty: mixed(words, held_out(penalty)) for penalty in _PENALTIES}
    penalty = min(tried, key=lambda each: tried[each][0])
    loss, shares, shift = tried[penalty]
    if loss > (1 - _WORTHWHILE) * mixed(words)[0]:
        return None
    weights, bias = fit(vectors, _singly(bags), penalty)
    return shares[0], shares[1] * weights, shares[1] * bias + shift


def _singly(bags: Sequence[Bag]) -> list[Bag]:
    """Each sentence takes its bag's label. Vectors could explain a bag by any one of them, and would learn less."""
    return [bag._replace(rows=[row], weight=bag.weight / len(bag.rows)) for bag in bags for row in bag.rows]


def _file(folder: Path) -> Path:
    return folder / f"vectors-{vectors_version()}.npz"


class Refiner:
    """Applies a stored model's refinements, if it has any for today's starter."""

    def __init__(self, model: StoredModel) -> None:
        self._folder = model.folder
        self._applies = any(model.folder.glob("vectors-*")) and _file(model.folder).exists()
        self.version = digest(model.version, "refined", length=12) if self._applies else model.version

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        if not self._applies:
            return {}
        try:
            with np.load(_file(self._folder), allow_pickle=False) as arrays:
                weights = arrays["weights"].reshape(-1, 2 + WIDTH).astype(np.float64)
                return dict(zip(arrays["relations"].tolist(), weights, strict=True))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"cannot read {_file(self._folder)} ({error}); run `kbbuilder train`") from error

    def refined(self, scores: Floats, relations: Sequence[str], pair: Callable[[int], MentionPair]) -> Floats:
        """`scores` are the word model's, (rows, relations), with 0 where a relation's types do not fit the row."""
        wanted = (scores >= HOPELESS) & np.array([name in self._weights for name in relations], np.bool_)
        rows, refined = np.flatnonzero(wanted.any(axis=1)).tolist(), scores.copy()
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            for row, vector in zip(batch, pair_vectors(list(map(pair, batch))), strict=True):
                for column in np.flatnonzero(wanted[row]).tolist():
                    own = self._weights[relations[column]]
                    refined[row, column] = expit(own[0] * odds_of(scores[row, column]) + own[1] + own[2:] @ vector)
        return refined


def odds_of(scores: Floats) -> Floats:
    return np.asarray(logit(np.clip(scores, _SURE, 1 - _SURE)))
