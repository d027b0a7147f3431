"""Votes by the shipped linear model, whose features include the matches of the built-in patterns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from zlib import crc32

from kbbuilder.config import builtin_relations
from kbbuilder.errors import IdleError
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.patterns.compiling import compile_rules
from kbbuilder.extractors.patterns.extractor import MATCHING_VERSION
from kbbuilder.extractors.patterns.matcher import Matcher
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter.candidates import CandidateFinder
from kbbuilder.records import MIN_SCORE, Arc, Document, Neighbourhood, Parse, Vote, digest

SHIPPED = files(__package__)
WEIGHTS = SHIPPED / "weights.npz"
GATE = 0.02


def candidate_finder(labels: Sequence[str], analyse: Callable[[Sequence[Document]], list[Parse]]) -> CandidateFinder:
    """Uses the relations as they are shipped, whatever the user adds to them: the weights were learnt so."""
    relations = builtin_relations()
    matcher = Matcher(relations, compile_rules(relations, analyse))
    return CandidateFinder({name: relations[name] for name in labels}, matcher)


class StarterExtractor:
    name = "starter"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        if not context.config.builtin_relations:
            raise IdleError("it knows only the built-in relations; set builtin_relations = true to use them")
        self._context = context
        shipped = {name: relation.model_dump() for name, relation in builtin_relations().items()}
        versions = FEATURES_VERSION, MATCHING_VERSION, context.analysis_version
        self.version = digest(*versions, shipped, crc32(WEIGHTS.read_bytes()))

    @cached_property
    def _model(self) -> LinearModel:
        with WEIGHTS.open("rb") as file:
            return LinearModel.load(file)

    @cached_property
    def _finder(self) -> CandidateFinder:
        return candidate_finder(self._model.labels, self._context.analyse)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        candidates = self._finder.find(arcs) if arcs else []
        labels = self._model.labels
        scores = self._model.score([candidate.features for candidate in candidates])
        for row, column in zip(*(scores >= MIN_SCORE).nonzero(), strict=True):
            candidate, name = candidates[row], labels[column]
            if fitting := [(arc, inverse) for arc, inverse, allowed in candidate.arcs if name in allowed]:
                score, reason = round(float(scores[row, column]), 4), self._model.reason(candidate.features, name)
                yield from (Vote(arc.kb_id, name, inverse, score, reason) for arc, inverse in fitting)
