"""Fits the tagger's weights to labelled sentences, by softmax regression on chances rather than on hard labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import log_softmax

from kbbuilder.starter.passage import Floats
from kbbuilder.text.tagging.tagger import Weights, join_features, piece_features, state_features
from kbbuilder.text.tagging.teacher import Label
from kbbuilder.text.tagging.units import Units

PENALTY_PER_UNIT, LEAST_PENALTY, MOST_PENALTY = 6e-5, 0.1, 2.0
"""A small sample must be remembered. In a large one, smaller weights smooth over the teacher's mistakes."""
STEPS = 60


def fit(sentences: Sequence[Units], labels: Sequence[Sequence[Label]], trust: Sequence[float], types: int) -> Weights:
    """`trust` is the weight of each sentence."""
    centre = np.vstack([units.states for units in sentences]).mean(axis=0)
    starts = np.cumsum([0, *map(len, sentences)])
    targets = np.zeros((starts[-1], types + 1), np.float32)
    targets[:, types] = 1
    is_typed, continues = np.zeros(starts[-1], bool), np.zeros(starts[-1], int)
    for start, own in zip(starts, labels, strict=False):
        for each in own:
            first, stop = start + each.run[0], start + each.run[1]
            targets[first:stop], is_typed[first:stop], continues[first + 1 : stop] = each.chances, each.is_typed, 1
    weight = np.repeat(np.array(trust, np.float32), np.diff(starts))[:, None]

    features, pieces = np.vstack([state_features(units, centre) for units in sentences]), piece_features(sentences)
    used = np.unique(pieces.indices)
    penalty = min(max(PENALTY_PER_UNIT * len(targets), LEAST_PENALTY), MOST_PENALTY)
    states, of_used = _regression([features, pieces[:, used]], targets * weight, penalty)
    by_piece = np.zeros((pieces.shape[1], types + 1), np.float32)
    by_piece[used] = of_used

    seconds = np.setdiff1d(np.flatnonzero(is_typed & np.roll(is_typed, 1)), starts)
    pairs = join_features(features[np.stack([seconds - 1, seconds], axis=1).ravel()])[::2]
    [joins] = _regression([pairs], np.eye(2, dtype=np.float32)[continues[seconds]] * weight[seconds], LEAST_PENALTY)
    return Weights(centre, states, by_piece, joins)


def _regression(blocks: Sequence[Any], targets: Floats, penalty: float) -> list[Floats]:
    """The weights for each block of features, dense or sparse. The sum of a row of targets is its weight."""
    cuts, totals = np.cumsum([block.shape[1] for block in blocks]), targets.sum(axis=1, keepdims=True)

    def parts(flat: Any) -> list[Floats]:
        return np.split(flat.reshape(cuts[-1], -1).astype(np.float32), cuts[:-1])

    def loss_and_slope(flat: Any) -> tuple[float, Any]:
        logs = log_softmax(sum(block @ part for block, part in zip(blocks, parts(flat), strict=True)), axis=1)
        errors = np.exp(logs) * totals - targets
        slope = np.vstack([block.T @ errors for block in blocks]).ravel()
        return penalty / 2 * flat @ flat - (targets * logs).sum(dtype=float), slope + penalty * flat

    start = np.zeros(cuts[-1] * targets.shape[1])
    if not len(targets):
        return parts(start)
    from scipy.optimize import minimize

    return parts(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x)
