"""What the starter model is asked, in training and in use: does this sentence relate these two entities?

Arcs between mentions of the same two entities in one sentence are one question, put about the closest pair.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from kbbuilder.config import Relation
from kbbuilder.extractors.features import pair_features
from kbbuilder.extractors.patterns.matcher import Matcher
from kbbuilder.extractors.patterns.mending import mended
from kbbuilder.extractors.patterns.rules import Pair, Rule
from kbbuilder.extractors.patterns.structure import MAX_STEPS, Structure, structure_of
from kbbuilder.extractors.starter.cues import cue_features
from kbbuilder.records import Arc, Mention, Sentence

_MAX_GAP = 14
_MAX_FAR_MENTIONS = 16
_SURE = 0.7
"""A pattern that is right less often than this is only a hint."""
_MAX_COREFERENTS = 6


@dataclass
class Candidate:
    sentence: Sentence
    pair: Pair
    """The closest mentions of the head and the tail."""
    features: list[str]
    """None at all for mentions so far apart that only the encoder can tell."""
    matched: frozenset[str]
    """The relations that a sure built-in pattern matches."""
    arcs: list[tuple[Arc, bool, tuple[str, ...]]] = field(default_factory=list)
    """Each with whether it is read backwards, and the relations that its types allow."""


class CandidateFinder:
    def __init__(self, relations: Mapping[str, Relation], matcher: Matcher) -> None:
        self._relations, self._matcher = relations, matcher
        self._allowed: dict[tuple[str, str], tuple[str, ...]] = {}

    def find(self, arcs: Iterable[Arc]) -> list[Candidate]:
        found: list[Candidate] = []
        for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
            readings = [
                (arc, inverse, allowed)
                for arc in own
                for inverse in (False, True)
                if (allowed := self._allowed_by(*arc.arguments(inverse)))
            ]
            if not readings:
                continue
            structure, matches = mended(structure_of(sentence)), self._matcher.matches(structure_of(sentence))
            asked: dict[Pair, Candidate | None] = {}
            for arc, inverse, allowed in readings:
                heads, tails = (structure.coreferents[mention] for mention in arc.arguments(inverse))
                entities = heads[0], tails[0]
                if entities not in asked:
                    asked[entities] = _candidate(structure, heads, tails, matches) if heads is not tails else None
                if candidate := asked[entities]:
                    candidate.arcs.append((arc, inverse, allowed))
            found += filter(None, asked.values())
        return found

    def _allowed_by(self, head: Mention, tail: Mention) -> tuple[str, ...]:
        types = head.type, tail.type
        if types not in self._allowed:
            self._allowed[types] = tuple(name for name, each in self._relations.items() if each.accepts(*types))
        return self._allowed[types]


def _candidate(
    structure: Structure, heads: Sequence[Mention], tails: Sequence[Mention], matches: Mapping[Pair, Mapping[str, Rule]]
) -> Candidate | None:
    pairs = [(head, tail) for head in heads[:_MAX_COREFERENTS] for tail in tails[:_MAX_COREFERENTS]]
    rules = [rule for pair in pairs for rule in matches.get(pair, {}).values()]
    forwards = {rule.relation for rule in rules if rule.wording.precision >= _SURE}
    hinted = {rule.relation for rule in rules} - forwards
    backwards = {name for head, tail in pairs for name in matches.get((tail, head), ())}
    _, steps, gap, place = min(
        (pair not in matches and pair[::-1] not in matches, *_distance(structure, *pair), place)
        for place, pair in enumerate(pairs)
    )
    if steps > MAX_STEPS and gap > _MAX_GAP and not rules:
        is_list = len(structure.sentence.mentions) > _MAX_FAR_MENTIONS
        return None if is_list else Candidate(structure.sentence, pairs[place], [], frozenset())
    features = pair_features(structure, *pairs[place])
    features += dict.fromkeys(cue_features(structure, *pairs[place]))
    features += [f"a pattern of {name}" for name in sorted(forwards)] or ["no pattern"]
    features += [f"a loose pattern of {name}" for name in sorted(hinted)]
    features += [f"a pattern of {name}, backwards" for name in sorted(backwards)]
    return Candidate(structure.sentence, pairs[place], features, frozenset(forwards))


def _distance(structure: Structure, head: Mention, tail: Mention) -> tuple[int, int]:
    route = structure.route(head, tail)
    return len(route) if route else MAX_STEPS + 1, max(head.first - tail.stop, tail.first - head.stop)
