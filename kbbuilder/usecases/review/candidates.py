"""What could be asked of some arcs: one question for each sentence, pair of entities, relation and direction."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from kbbuilder.config import Relation
from kbbuilder.extractors.patterns.structure import MAX_STEPS, structure_of
from kbbuilder.extractors.readings import MAX_GAP
from kbbuilder.facts.verdicts import placed
from kbbuilder.records import Arc, Mention, Sentence, pair_of
from kbbuilder.records.stored import Ballot, Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.models import Models

Claim = tuple[str, str, str]
"""The head's entity id, a relation and the tail's."""


@dataclass(frozen=True, slots=True)
class Candidate:
    arc: Arc
    relation: str
    inverse: bool
    claim: Claim
    confidence: float | None
    """None where the extractors say nothing."""
    scores: Mapping[str, float]
    """By extractor."""
    holds: bool | None
    """What a person has already said."""


def candidates_of(
    models: Models,
    relations: Collection[str],
    arcs: Sequence[Arc],
    ballots: Mapping[str, Sequence[Ballot]],
    verdicts: Collection[Verdict],
) -> Iterator[Candidate]:
    """The arcs come sentence by sentence. Of a sentence's copies, only the first is read."""
    rulings: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        rulings[text_key(verdict.sentence)].append(verdict)
    seen = set()
    for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
        if (key := text_key(sentence.text)) in seen:
            continue
        seen.add(key)
        judged = judged_in(sentence, rulings[key], models.config.relations) if key in rulings else {}
        best: dict[Claim, Candidate] = {}
        for arc in sorted(own, key=remoteness):
            for each in _of_arc(models, relations, arc, ballots.get(arc.kb_id, ()), judged):
                if each.claim not in best or (each.confidence or 0) > (best[each.claim].confidence or 0):
                    best[each.claim] = each
        yield from best.values()


def remoteness(arc: Arc) -> tuple[int, int]:
    """The steps that link the mentions, and the tokens between them."""
    route = structure_of(arc.sentence).route(arc.head, arc.tail)
    return len(route) if route else MAX_STEPS + 1, arc.tail.first - arc.head.stop


def _of_arc(
    models: Models, relations: Collection[str], arc: Arc, ballots: Sequence[Ballot], judged: Mapping[Claim, bool]
) -> Iterator[Candidate]:
    stated = [ballot for ballot in ballots if not ballot.vote.inferred]
    confidences = {(label.relation, label.inverse): label.confidence for label in models.label(arc, stated)}
    steps, gap = remoteness(arc)
    is_near = steps <= MAX_STEPS or gap <= MAX_GAP
    for name in relations:
        relation = models.config.relations[name]
        for inverse in (False,) if relation.symmetric else (False, True):
            head, tail = arc.arguments(inverse)
            if not relation.accepts(head.type, tail.type):
                continue
            claim, confidence = _claim(head, name, tail, relation), confidences.get((name, inverse))
            if is_near or confidence or judged.get(claim):
                cast = (each for each in stated if each.vote.relation == name)
                scores = {e.extractor: e.vote.score for e in cast if relation.symmetric or e.vote.inverse == inverse}
                yield Candidate(arc, name, inverse, claim, confidence, scores, judged.get(claim))


def judged_in(sentence: Sentence, verdicts: Sequence[Verdict], relations: Mapping[str, Relation]) -> dict[Claim, bool]:
    """What these verdicts on the sentence settle. Accepting one direction answers for the other."""
    judged: dict[Claim, bool] = {}
    for verdict, head, tail in placed(sentence, tuple(verdicts)):
        for name in relations.keys() & ([verdict.relation] if verdict.relation else verdict.among):
            claim = _claim(head, name, tail, relations[name])
            judged[claim] = judged.get(claim, False) or (verdict.holds and verdict.relation is not None)
            if verdict.holds:
                judged.setdefault(_claim(tail, name, head, relations[name]), False)
    return judged


def _claim(head: Mention, name: str, tail: Mention, relation: Relation) -> Claim:
    ends = head.entity or "", tail.entity or ""
    first, second = pair_of(*ends) if relation.symmetric else ends
    return first, name, second
