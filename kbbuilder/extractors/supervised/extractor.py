"""Votes by the model that was learnt from the user's labelled sentences."""

import zipfile
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.refinement import Refiner
from kbbuilder.extractors.store import current_model
from kbbuilder.extractors.supervised.cues import CUES_VERSION, row_of, wording
from kbbuilder.extractors.supervised.word_classes import WordClasses
from kbbuilder.records import MIN_SCORE, Arc, Neighbourhood, Vote

MODEL_FILE = "model.npz"
CLASSES_FILE = "word_classes.npz"
FEATURES_FILE = f"features-{FEATURES_VERSION}.{CUES_VERSION}"
"""An empty file whose name says which features the weights are for."""
_BATCH = 1000
_SURE = 1e-6


class SupervisedExtractor:
    name = "supervised"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        stored = current_model(context.models, self.name)
        if stored is None:
            raise IdleError("it has no model; `kbbuilder import` labelled sentences, then run `kbbuilder train`")
        if not (stored.folder / FEATURES_FILE).exists():
            raise IdleError("its model does not fit this version of kbbuilder; run `kbbuilder train`")
        self._folder, self._relations = stored.folder, context.config.relations
        self._refiner = Refiner(stored)
        self.version = self._refiner.version

    @cached_property
    def _model(self) -> LinearModel:
        return LinearModel.load(self._folder / MODEL_FILE)

    @cached_property
    def _classes(self) -> WordClasses:
        try:
            return WordClasses.load(self._folder / CLASSES_FILE)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"cannot read {self._folder / CLASSES_FILE} ({error}); train it again") from error

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        for start in range(0, len(arcs), _BATCH):
            yield from self._vote(arcs[start : start + _BATCH])

    def _vote(self, arcs: Sequence[Arc]) -> Iterator[Vote]:
        labels = self._model.labels
        allowed = {
            types: [name for name in labels if name in self._relations and self._relations[name].accepts(*types)]
            for types in {_types(arc, inverse) for arc in arcs for inverse in (False, True)}
        }
        asked = [(arc, inverse) for arc in arcs for inverse in (False, True) if allowed[_types(arc, inverse)]]
        rows = [row_of(arc, inverse, self._classes) for arc, inverse in asked]
        fitting = [name in allowed[_types(*each)] for each in asked for name in labels]
        scores = self._model.score(rows) * np.reshape(fitting, (len(rows), len(labels)))
        pairs = [MentionPair(arc.sentence, *arc.arguments(inverse)) for arc, inverse in asked]
        scores = self._refiner.refined(scores, labels, pairs.__getitem__).clip(_SURE, 1 - _SURE)
        for place, (arc, inverse) in enumerate(asked):
            for name in allowed[_types(arc, inverse)]:
                column = labels.index(name)
                score = scores[place, column]
                if self._relations[name].symmetric:
                    if inverse:
                        continue
                    score = expit(logit(scores[place : place + 2, column]).mean())
                if score >= MIN_SCORE:
                    reason = self._model.reason(wording(rows[place]), name) or "the arguments and the words around them"
                    yield Vote(arc.kb_id, name, inverse, round(float(score), 4), reason)


def _types(arc: Arc, inverse: bool) -> tuple[str, str]:
    head, tail = arc.arguments(inverse)
    return head.type, tail.type
