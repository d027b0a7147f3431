"""Votes on what a pair's sentences, taken together, imply. Only a pattern close to the relation states it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from kbbuilder.extractors.distant.instances import Instance, instances_of
from kbbuilder.extractors.distant.trained import Trained
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.universal.model import Factors
from kbbuilder.extractors.universal.pairs import PATTERN, pattern_of, patterns_of, row_of
from kbbuilder.records import MIN_SCORE, Arc, Neighbourhood, Vote

_DOUBT = 5
"""Divides an inference's odds. Calibration mostly sees pairs that a sentence states, and is too hopeful of the rest."""
_MISLED = 0.6
"""What is left of a score that rests on a misleading pattern: the fact is ranked, but not believed by default."""


class UniversalExtractor:
    name = "universal"
    reads_neighbours = True

    def __init__(self, context: Context) -> None:
        self._trained = Trained.find(context, self.name)
        self.version = self._trained.version

    @cached_property
    def _factors(self) -> Factors:
        return Factors.load(self._trained.folder)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        relations, names = self._trained.relations, list(self._factors.relations)
        instances = instances_of(arcs, relations)
        scores = self._factors.score([row_of(instance, around) for instance in instances])
        for row, column in zip(*(scores >= MIN_SCORE).nonzero(), strict=True):
            instance, name = instances[row], names[column]
            if name in relations and instance.fits(relations[name]):
                vote = self._vote(instance, around, name, float(scores[row, column]))
                if vote.score >= MIN_SCORE:
                    yield vote

    def _vote(self, instance: Instance, around: Neighbourhood, name: str, score: float) -> Vote:
        known, own = self._factors.relations[name], pattern_of(instance)
        if own in known.stating:
            return Vote(instance.arc.kb_id, name, instance.inverse, round(score, 4), PATTERN + own)
        score /= score + _DOUBT * (1 - score)
        patterns = patterns_of(instance, around)
        stating = [pattern for pattern in patterns if pattern in known.stating]
        if not stating and not known.misleading.isdisjoint(patterns):
            score *= _MISLED
        reason = f"inferred from {'; '.join((stating or patterns)[:2]) or 'the words around the pair'}"
        return Vote(instance.arc.kb_id, name, instance.inverse, round(score, 4), reason, inferred=True)
