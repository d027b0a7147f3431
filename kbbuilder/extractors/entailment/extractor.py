"""Votes by the linear models that the templates taught. It needs neither torch nor the NLI model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.entailment.learner import NO_TEMPLATES
from kbbuilder.extractors.entailment.sample import row_of
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.readings import Poll, Reading, readings_of
from kbbuilder.extractors.store import current_model
from kbbuilder.records import MIN_SCORE, Arc, Neighbourhood, Vote, digest


class EntailmentExtractor:
    name = "entailment"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        self._relations = {name: each for name, each in context.config.relations.items() if each.templates}
        if not self._relations:
            raise IdleError(NO_TEMPLATES)
        stored = current_model(context.models, self.name)
        if stored is None:
            raise IdleError("it has yet to learn from the templates; run `kbbuilder train`")
        self._folder = stored.folder
        types = {name: (each.head, each.tail, each.symmetric) for name, each in self._relations.items()}
        self.version = digest(stored.version, FEATURES_VERSION, types)

    @cached_property
    def _models(self) -> dict[str, LinearModel]:
        models = [LinearModel.load(file) for file in sorted(self._folder.glob("*.npz"))]
        if not models:
            raise ModelError(f"{self._folder} holds no model; run `kbbuilder train`")
        return {model.labels[0]: model for model in models if model.labels[0] in self._relations}

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> list[Vote]:
        poll = Poll({name: self._relations[name] for name in self._models})
        asked: dict[str, list[tuple[Reading, list[str]]]] = defaultdict(list)
        for reading in readings_of(arcs, poll.allowed):
            row = row_of(reading)
            for name in poll.allowed(reading.head.type, reading.tail.type):
                asked[name].append((reading, row))
        for name, questions in asked.items():
            model = self._models[name]
            scores = model.score([row for _, row in questions])[:, 0].tolist()
            for (reading, row), score in zip(questions, scores, strict=True):
                if score >= MIN_SCORE:
                    poll.cast(reading, name, score, model.reason(row, name))
        return poll.votes
