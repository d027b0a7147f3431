"""The wide half of a wide and deep model (Cheng et al., 2016): a logistic regression on the words of a pair's arcs.

With few examples, a network over sentence vectors misses what single words and names give away.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from kbbuilder.extractors.gnn.subgraph import Subgraph
from kbbuilder.extractors.gnn.targets import Targets
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.records import Link
from kbbuilder.records.arcs import PARALLEL_SAMPLE

MAX_ROWS = 10_000
INVERSE_PENALTY = 0.15
_WORD = re.compile(r"\w+")
_NEAR, _BEFORE = 5, 12
_SURE = 1e-4


def fit_words(graphs: Sequence[Subgraph], targets: Sequence[Targets], labels: Sequence[str]) -> LinearModel:
    rows: list[list[str]] = []
    answers, weights = [], []
    for graph, own in zip(graphs, targets, strict=True):
        for pair, row in enumerate(_rows(graph) if len(rows) < MAX_ROWS else ()):
            if own.weights[pair].any():
                rows.append(row)
                answers.append(np.where(own.weights[pair] > 0, own.answers[pair], np.nan))
                weights.append(own.weights[pair])
    importance = np.reshape(weights, (len(rows), len(labels)))
    return LinearModel.fit(rows, labels, answers, importance, inverse_penalty=INVERSE_PENALTY, min_count=2).pruned(0.01)


def word_odds(model: LinearModel, graph: Subgraph) -> NDArray[np.float64]:
    """(own pairs, relations)"""
    return np.asarray(logit(model.score(_rows(graph)).clip(_SURE, 1 - _SURE)))


def _rows(graph: Subgraph) -> list[list[str]]:
    readings: list[list[int]] = [[] for _ in range(graph.own)]
    for reading, pair in enumerate(graph.pair_of_reading):
        if pair < graph.own and len(readings[pair]) < PARALLEL_SAMPLE:
            readings[pair].append(reading)
    return [sorted({word for n in own for word in _features(graph.links[n // 2], n % 2)}) for own in readings]


def _features(link: Link, backwards: int) -> Iterator[str]:
    yield from _WORD.findall(link.sentence.lower())
    yield from (f"step {backwards} {step}" for step in link.path.split())
    for side, role in ((backwards, "head"), (1 - backwards, "tail")):
        start, end = link.places[2 * side : 2 * side + 2]
        before, after = _WORD.findall(link.sentence[:start].lower()), _WORD.findall(link.sentence[end:].lower())
        yield from (f"{role} type {link.types[side]}", f"{role} after {before[-2:]}")
        yield from (f"{role} after {word}" for word in before[-_BEFORE:])
        yield from (f"{role} just after {word}" for word in before[-_NEAR:])
        yield from (f"{role} just before {word}" for word in after[:_NEAR])
        if role == "tail":
            name = link.sentence[start:end].lower()
            yield from (f"tail is {name}", *(f"tail has {word}" for word in _WORD.findall(name)))
