"""Votes for the arcs that a relation's patterns match."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from math import prod

from kbbuilder.errors import IdleError
from kbbuilder.extractors.patterns.compiling import compile_rules
from kbbuilder.extractors.patterns.matcher import Matcher, phrase_of
from kbbuilder.extractors.patterns.rules import Rule, precision_of
from kbbuilder.extractors.patterns.structure import structure_of
from kbbuilder.extractors.patterns.syntax import wordings
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import UNKNOWN, Arc, Mention, Neighbourhood, Vote, digest

MATCHING_VERSION = 3
"""Goes up when the same patterns would match otherwise."""
_UNTYPED = 0.84
_UNTYPED_PERSON = 0.7
"""The pipeline misses few people, so a name that it left untyped is seldom one."""
_INDIRECT = 0.96
_FAR_APART = 0.92
_NEAR = 15
"""Tokens between the arguments."""
_LAST_COMPILED: dict[str, Matcher] = {}
"""By version. Compiling parses every phrase, and most changes to a config or a model leave the patterns alone."""


class PatternExtractor:
    name = "patterns"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        self._context = context
        self._relations = {name: relation for name, relation in context.config.relations.items() if relation.patterns}
        if not self._relations:
            raise IdleError('no relation has patterns; add some, as in patterns = ["{head} is a unit of {tail}"]')
        for name, relation in self._relations.items():
            for pattern in relation.patterns:
                wordings(name, pattern)
        read = {name: (each.head, each.tail, each.symmetric, each.patterns) for name, each in self._relations.items()}
        self.version = digest(MATCHING_VERSION, context.analysis_version, read)

    @cached_property
    def matcher(self) -> Matcher:
        if (matcher := _LAST_COMPILED.get(self.version)) is None:
            matcher = Matcher(self._relations, compile_rules(self._relations, self._context.analyse))
            _LAST_COMPILED.clear()
            _LAST_COMPILED[self.version] = matcher
        return matcher

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
            structure = structure_of(sentence)
            matches = self.matcher.matches(structure)
            for arc in own if matches else ():
                for inverse in (False, True):
                    head, tail = arc.arguments(inverse)
                    for name, rule in matches.get((head, tail), {}).items():
                        yield Vote(arc.kb_id, name, inverse, self._score(rule, head, tail), phrase_of(rule, structure))

    def _score(self, rule: Rule, head: Mention, tail: Mention) -> float:
        relation = self._relations[rule.relation]
        doubts = {_FAR_APART} if max(head.first - tail.stop, tail.first - head.stop) > _NEAR else set()
        for mention, types in ((head, relation.head), (tail, relation.tail)):
            if mention.kind in ("pronoun", "description"):
                doubts.add(_INDIRECT)
            elif mention.type == UNKNOWN and types and UNKNOWN not in types:
                doubts.add(_UNTYPED_PERSON if types == ("PERSON",) else _UNTYPED)
        return round(precision_of(rule) * prod(sorted(doubts)), 4)
