"""Votes by the encoder that was fine-tuned on the user's labelled sentences."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from itertools import groupby

from scipy.special import expit

from kbbuilder.errors import IdleError
from kbbuilder.extractors.encoder.model import EncoderModel
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.store import current_model
from kbbuilder.records import MIN_SCORE, Arc, Neighbourhood, Vote, digest

REASON = "the encoder's reading of the sentence"


class EncoderExtractor:
    name = "encoder"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        stored = current_model(context.models, self.name)
        if stored is None:
            raise IdleError("it has no model; `kbbuilder import` labelled sentences, then run `kbbuilder train`")
        self._folder, self._relations = stored.folder, context.config.relations
        self.version = digest(stored.version, version("onnxruntime"), length=12)  # Its releases round differently.

    @cached_property
    def _model(self) -> EncoderModel:
        return EncoderModel(self._folder)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        for sentence, own in groupby(filter(self._fits, arcs), key=lambda arc: arc.sentence):
            asked = list(own)
            pairs = [arc.arguments(inverse) for arc in asked for inverse in (False, True)]
            logits = self._model.logits(sentence, pairs).reshape(len(asked), 2, -1)
            for column, name in enumerate(self._model.labels):
                if relation := self._relations.get(name):
                    odds = logits[:, :, column]
                    scores = expit(odds.mean(axis=1, keepdims=True) if relation.symmetric else odds)
                    for row, inverse in zip(*(scores >= MIN_SCORE).nonzero(), strict=True):
                        head, tail = asked[row].arguments(inverse)
                        if relation.accepts(head.type, tail.type):
                            yield Vote(asked[row].kb_id, name, bool(inverse), float(scores[row, inverse]), REASON)

    def _fits(self, arc: Arc) -> bool:
        types = arc.head.type, arc.tail.type
        relations = (self._relations[name] for name in self._model.labels if name in self._relations)
        return any(relation.accepts(*types) or relation.accepts(*types[::-1]) for relation in relations)
