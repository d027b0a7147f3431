"""Votes that a sentence states a relation, by the model that distant supervision left."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from kbbuilder.extractors.distant.instances import instances_of
from kbbuilder.extractors.distant.trained import Trained, write_contents
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import MIN_SCORE, Arc, Neighbourhood, Vote

_WEIGHTS = "weights.npz"


def save(model: LinearModel, folder: Path) -> None:
    model.save(folder / _WEIGHTS)
    write_contents(folder, model.labels)


class DistantExtractor:
    name = "distant"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        self._trained = Trained.find(context, self.name)
        self.version = self._trained.version

    @cached_property
    def _model(self) -> LinearModel:
        return LinearModel.load(self._trained.folder / _WEIGHTS)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        relations = self._trained.relations
        instances = instances_of(arcs, relations)
        rows, labels = [instance.row() for instance in instances], self._model.labels
        fitting = [name in relations and each.fits(relations[name]) for each in instances for name in labels]
        scores = self._model.score(rows) * np.reshape(fitting, (len(rows), len(labels)))
        scores = self._trained.refiner.refined(scores, labels, lambda row: instances[row].mentions)
        for row, column in zip(*(scores >= MIN_SCORE).nonzero(), strict=True):
            instance, name = instances[row], labels[column]
            score, reason = round(float(scores[row, column]), 4), self._model.reason(rows[row], name)
            yield Vote(instance.arc.kb_id, name, instance.inverse, score, reason)
