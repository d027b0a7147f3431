"""Votes by the linear models that the templates taught. It needs neither torch nor the NLI model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.entailment.learner import NO_TEMPLATES
from kbbuilder.extractors.entailment.student import Description, Student
from kbbuilder.extractors.features import FEATURES_VERSION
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
    def _students(self) -> dict[str, Student]:
        students = [Student.load(file) for file in sorted(self._folder.glob("*.npz"))]
        if not students:
            raise ModelError(f"{self._folder} holds no model; run `kbbuilder train`")
        return {each.relation: each for each in students if each.relation in self._relations}

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> list[Vote]:
        poll = Poll({name: self._relations[name] for name in self._students})
        asked: dict[str, dict[Reading, Description]] = defaultdict(dict)
        for reading in readings_of(arcs, poll.allowed):
            description = Description.of(reading)
            for name in poll.allowed(reading.head.type, reading.tail.type):
                asked[name][reading] = description
        for name, described in asked.items():
            student = self._students[name]
            for reading, score in zip(described, student.score(list(described.values())), strict=True):
                if score >= MIN_SCORE:
                    poll.cast(reading, name, score, student.reason(described[reading]))
        return poll.votes
