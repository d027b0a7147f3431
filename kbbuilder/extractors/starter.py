"""Votes on the built-in relations by the starter's scores, which were stored with the parse."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import msgspec

from kbbuilder.config import Relation
from kbbuilder.config.builtin import MAJORITY, MORE_EXACT
from kbbuilder.english.sums import share_in
from kbbuilder.errors import IdleError
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import MIN_SCORE, Arc, Neighbourhood, Vote, digest
from kbbuilder.records.scores import HYPOTHETICAL, STATED, RelationScore
from kbbuilder.records.statements import ScoresByEntity, scores_in
from kbbuilder.starter.calibration import shipped_calibration

REVISION = 2
_SURE = 0.7
_VERSION_LENGTH = 8
"""Short, like the reason, since every vote in the graph repeats it."""


class StarterExtractor:
    name = "starter"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        self._relations = {name: relation for name, relation in context.config.relations.items() if relation.builtin}
        if not self._relations:
            raise IdleError("it knows only the built-in relations; set builtin_relations = true to use them")
        self._calibration = shipped_calibration()
        read = {name: (r.head, r.tail, r.symmetric, r.hypothetical) for name, r in self._relations.items()}
        calibration = msgspec.to_builtins(self._calibration)
        self.version = digest(REVISION, context.analysis_version, read, calibration, length=_VERSION_LENGTH)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
            if sentence.scores:
                scores = scores_in(sentence)
                yield from (vote for arc in own for vote in self._votes(arc, scores) if vote.score >= MIN_SCORE)

    def _votes(self, arc: Arc, scores: ScoresByEntity) -> Iterator[Vote]:
        """A vote is left out beside a sure one for a more exact relation, unless it has a share to tell."""
        found: dict[tuple[str, bool], tuple[float, RelationScore]] = {}
        for name, inverse, score in readings(arc, scores):
            relation = self._relations.get(name)
            if relation and relation.accepts(*(mention.type for mention in arc.arguments(inverse))):
                key = name, inverse and not relation.symmetric
                own = self._confidence(score, scores.rival(score), relation, arc), score
                found[key] = max(found.get(key, own), own, key=lambda each: each[0])
        sure = {key for key, (confidence, _) in found.items() if confidence >= _SURE}
        for (name, inverse), (confidence, score) in found.items():
            exact = {_directed(other, inverse) for other in MORE_EXACT.get(name, ())}
            if sure.isdisjoint(exact) or any(qualifier == "share" for qualifier, *_ in score.qualifiers):
                yield Vote(arc.kb_id, name, inverse, confidence, _reason(score, arc))

    def _confidence(self, score: RelationScore, rival: float, relation: Relation, arc: Arc) -> float:
        chance = score.overall(STATED + HYPOTHETICAL if relation.hypothetical else STATED)
        return round(self._calibration.confidence(score.relation, chance, len(arc.sentence.text), rival), 4)


def readings(arc: Arc, scores: ScoresByEntity) -> Iterator[tuple[str, bool, RelationScore]]:
    """Each relation that was scored between the arc's ends, or that follows from a majority, with its direction."""
    for inverse in (False, True):
        for name, score in scores.between(*arc.arguments(inverse)).items():
            yield name, inverse, score
            shares = (share_in(arc.sentence.words, *span) for kind, *span in score.qualifiers if kind == "share")
            if name in MAJORITY and (next(shares, None) or 0) > 0.5:
                yield *_directed(MAJORITY[name], inverse), score


def _directed(name: str, inverse: bool) -> tuple[str, bool]:
    """`~` before a name swaps head and tail."""
    return name.lstrip("~"), inverse != name.startswith("~")


def _reason(score: RelationScore, arc: Arc) -> str:
    """It names the words that were read if they are other mentions than the arc's own."""
    words, status = arc.sentence.words, score.statuses.likeliest
    if {score.head, score.tail} == {arc.head.root, arc.tail.root}:
        return status
    return f"{status} between “{words[score.head]}” and “{words[score.tail]}”"
