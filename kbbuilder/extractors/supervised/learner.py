"""Fits one logistic regression to each relation, and calibrates them on labels that they were not fitted to."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit, logit

from kbbuilder.errors import IdleError
from kbbuilder.extractors.bags import LABELLED, Bag
from kbbuilder.extractors.folds import folds
from kbbuilder.extractors.learning import Example, Material, Summary
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.refinement import Lesson, refine
from kbbuilder.extractors.supervised.cases import Case, cases_by_relation, ordinary_negatives
from kbbuilder.extractors.supervised.cues import row_of
from kbbuilder.extractors.supervised.extractor import CLASSES_FILE, FEATURES_FILE, MODEL_FILE
from kbbuilder.extractors.supervised.word_classes import WordClasses, word_classes
from kbbuilder.records import Arc, digest, pair_of

MIN_POSITIVES = 5
MIN_NEGATIVES = 5
INVERSE_PENALTY = 0.3
FOLDS = 5
ENOUGH_POSITIVES = 2000
MANY_ROWS = 2000
"""From this many, a feature that occurs once is dropped."""
POSITIVES_FOR_CLASSES = 500
"""With fewer, classes of words add more noise than they carry over."""
_SLOPES = (0.25, 4.0)
_SURE = 1e-9

Floats = NDArray[np.float64]


def learn(context: Context, material: Material, folder: Path) -> Summary:
    cases = cases_by_relation(material, context.config.relations)
    lacking = {name: advice for name, own in cases.items() if (advice := _lack(own))}
    cases = {name: own for name, own in cases.items() if name not in lacking}
    if not cases:
        reasons = "; ".join(f"{name}: {advice}" for name, advice in lacking.items())
        raise IdleError(reasons or "no labelled sentence is about a declared relation; `kbbuilder import` some")
    positives = sum(case.example.holds for own in cases.values() for case in own)
    classes = word_classes(context.word_vectors() if positives >= POSITIVES_FOR_CLASSES else None)
    table = _Table(cases, classes)
    odds = _held_out_odds(table, context.config.training.seed)
    slope, shifts = _calibration(table, odds)
    model = table.fit(range(len(table.rows)))
    weights, bias = (model.weights * slope).astype(np.float32), (model.bias * slope + shifts).astype(np.float32)
    replace(model, weights=weights, bias=bias).save(folder / MODEL_FILE)
    classes.save(folder / CLASSES_FILE)
    (folder / FEATURES_FILE).touch()
    calibrated = odds * slope + shifts
    lessons = {name: table.lesson(column, calibrated[:, column]) for column, name in enumerate(table.labels)}
    refine(table.pairs, lessons, folder)
    believed = expit(calibrated) >= context.config.min_confidence
    lines = [_summary(table, column, odds, believed) for column in range(len(table.labels))]
    return Summary(table.labels, lines, lacking)


def _lack(cases: Sequence[Case]) -> str | None:
    positives = len({case.example.arc.kb_id for case in cases if case.example.holds})
    if positives < MIN_POSITIVES:
        return f"it holds in {positives} of the labelled sentences; label at least {MIN_POSITIVES - positives} more"
    if len({case.example.arc.kb_id for case in ordinary_negatives(cases)}) < MIN_NEGATIVES:
        return f"label at least {MIN_NEGATIVES} pairs of the same types for which it does not hold, or ingest documents"
    return None


class _Table:
    """A row for each arc and direction, and a column for each relation. NaN is where nothing is known."""

    def __init__(self, cases: Mapping[str, Sequence[Case]], classes: WordClasses) -> None:
        self.labels = list(cases)
        readings = {(e.arc.kb_id, e.inverse): e.arc for own in cases.values() for e, _ in own}
        keys = sorted(readings, key=lambda key: (readings[key].sentence.text, key))
        places = {key: place for place, key in enumerate(keys)}
        self.arcs = [readings[key] for key in keys]
        self.pairs = [MentionPair(readings[key].sentence, *readings[key].arguments(key[1])) for key in keys]
        self.rows = [list(map(sys.intern, row_of(readings[key], key[1], classes))) for key in keys]
        self.targets = np.full((len(keys), len(cases)), np.nan)
        self.importance = np.zeros_like(self.targets)
        for column, own in enumerate(cases.values()):
            for example, weight in own:
                cell = places[example.arc.kb_id, example.inverse], column
                self.targets[cell], self.importance[cell] = example.holds, weight

    def lesson(self, column: int, odds: Floats) -> Lesson:
        """`odds` are NaN for the rows that were never held out."""
        holds, weights = (self.targets[:, column] == 1).tolist(), self.importance[:, column].tolist()
        rows = np.flatnonzero(~np.isnan(odds)).tolist()
        bags = [Bag([row], holds[row], LABELLED, weights[row], _group(self.arcs[row])) for row in rows]
        return Lesson(bags, np.nan_to_num(odds))

    def fit(self, places: Sequence[int]) -> LinearModel:
        rows, chosen = [self.rows[place] for place in places], np.asarray(places, np.intp)
        return LinearModel.fit(
            rows,
            self.labels,
            self.targets[chosen],
            self.importance[chosen],
            inverse_penalty=INVERSE_PENALTY,
            min_count=1 + (len(self.rows) >= MANY_ROWS),
        )


def _group(arc: Arc) -> str:
    """Vectors depend on names, so all that is said of two entities is held out together."""
    return digest(pair_of(*arc.pair)) if all(arc.pair) else arc.sentence.key


def _held_out_odds(table: _Table, seed: int) -> Floats:
    """Each known cell's log-odds by a model that saw neither its document nor its pair, or NaN."""
    odds = np.full_like(table.targets, np.nan)
    positive = (table.targets == 1).any(axis=1).tolist()
    arcs = table.arcs
    if len({arc.document for arc in compress(arcs, positive)}) < FOLDS:
        # Labels from one long report would otherwise leave nothing to hold out.
        arcs = [msgspec.structs.replace(arc, document=arc.sentence.key) for arc in arcs]
    rows = [Example(arc, "", False, holds) for arc, holds in zip(arcs, positive, strict=True)]
    for fold in folds(rows, FOLDS, ENOUGH_POSITIVES, seed):
        rest = [place for place, arc in enumerate(arcs) if fold.allows(arc)]
        held = [place for place, arc in enumerate(arcs) if arc.document in fold.documents]
        learnable = (table.targets[rest] == 1).any(axis=0) & (table.targets[rest] == 0).any(axis=0)
        if learnable.any():
            scores = table.fit(rest).score([table.rows[place] for place in held])
            odds[held] = np.where(learnable, logit(scores.clip(_SURE, 1 - _SURE)), np.nan)
    return np.where(np.isnan(table.targets), np.nan, odds)


def _calibration(table: _Table, odds: Floats) -> tuple[float, Floats]:
    """Platt's scaling: one slope for all the relations, and a shift for each."""
    from sklearn.linear_model import LogisticRegression

    rows, columns = np.nonzero(~np.isnan(odds))
    answers, count = table.targets[rows, columns], len(table.labels)
    if answers.all() or not answers.any():
        return 1.0, np.zeros(count)
    relations = csr_matrix((np.full(len(rows), 0.5), (np.arange(len(rows)), columns)), shape=(len(rows), count))
    scaling = LogisticRegression(C=3, max_iter=500)
    scaling.fit(hstack([odds[rows, columns, None], relations]).tocsr(), answers, table.importance[rows, columns])
    slope, shifts = scaling.coef_[0, 0], 0.5 * scaling.coef_[0, 1:] + scaling.intercept_[0]
    # A slope far from one means that the folds were too small to say anything.
    return (float(slope), shifts.round(4)) if _SLOPES[0] <= slope <= _SLOPES[1] else (1.0, np.zeros(count))


def _summary(table: _Table, column: int, odds: Floats, believed: NDArray[np.bool_]) -> str:
    holds, tried, found = table.targets[:, column] == 1, ~np.isnan(odds[:, column]), believed[:, column]
    positives = len({table.arcs[place].kb_id for place in np.flatnonzero(holds)})
    line = f"{table.labels[column]}: learnt from {positives:,} labelled pairs"
    if not (holds & tried).any():
        return line
    return f"{line}; in cross-validation it finds {(holds & found).sum() / (holds & tried).sum():.0%} of them"
