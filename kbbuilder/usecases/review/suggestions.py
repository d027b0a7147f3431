"""Suggests merges and splits. Names propose a pair, and the facts around its two entities weigh it."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import groupby
from math import log2, prod

from kbbuilder.config import Config, Relation
from kbbuilder.english.name_lexicon import PERSON
from kbbuilder.graph import Database, decisions, entities
from kbbuilder.graph.entities import Tie
from kbbuilder.records import DATE, UNKNOWN, VALUES, Entity
from kbbuilder.records.results import EntitySummary, Suggestion
from kbbuilder.text.linking.duplicates import likely_duplicates, partial_names

log = logging.getLogger(__name__)

RIVALS = 0.95
"""The score of two that take turns where there is one holder at a time. No other merge scores as high."""
SHARED_FACT = 0.5
SHARED_NEIGHBOUR = 0.15
"""How much of the doubt each takes away, if only two documents mention the entity at its other end."""
PARTIAL_NAME = 0.1
MIN_SUPPORT = 0.25
"""A name that is merely part of another needs this much from the neighbourhood to be suggested at all."""
_PAGE = 500
_NAMED = 3


def suggest(database: Database, config: Config, limit: int, min_score: float) -> list[Suggestion]:
    by_id = {entity.kb_id: entity for entity in database.read(entities.every)}
    found = [*_splits(database, by_id), *_merges(database, config, by_id)]
    found.sort(key=lambda each: (-each.score, [(-e.documents, e.kb_id) for e in each.entities]))
    return [each for each in found if each.score >= min_score][:limit]


def _splits(database: Database, by_id: Mapping[str, EntitySummary]) -> Iterable[Suggestion]:
    for kb_id, dates in database.read(entities.clashing_births).items():
        reason = "born on " + "; but on ".join(f"{date} in {', '.join(ids[:3])}" for date, ids in dates.items())
        # Dates from the same documents are a misreading, and a split cannot mend it.
        if kb_id in by_id and len({tuple(ids) for ids in dates.values() if ids}) > 1:
            yield Suggestion("split", (by_id[kb_id],), 1.0, reason)


def _merges(database: Database, config: Config, by_id: Mapping[str, EntitySummary]) -> Iterable[Suggestion]:
    records = [Entity(e.kb_id, e.name, e.type, e.aliases, e.value, e.external_id) for e in by_id.values()]
    likenesses: dict[frozenset[str | None], tuple[float, str] | None]
    likenesses = {frozenset(pair): None for pair in partial_names(records)}
    likenesses |= {frozenset((one, other)): (score, why) for one, other, score, why in likely_duplicates(records)}
    for each in database.read(decisions.every):
        if each.kind == "split":
            likenesses.pop(frozenset((each.entity, each.into)), None)
    ids = sorted({kb_id for pair in likenesses for kb_id in pair if kb_id})
    ties: dict[str, set[Tie]] = {}
    for start in range(0, len(ids), _PAGE):
        ties |= database.read(entities.ties, ids[start : start + _PAGE])
    around = Neighbourhoods(by_id, ties, config.relations)
    for pair, likeness in likenesses.items():
        lesser, greater = sorted((by_id[kb_id] for kb_id in pair if kb_id), key=_standing)
        if found := around.weigh(lesser, greater, likeness):
            yield found


def _standing(entity: EntitySummary) -> tuple[int, bool, int, str]:
    """Of two that are merged, the one that stands higher keeps its name and type."""
    return entity.documents, entity.type not in (PERSON, UNKNOWN), len(entity.name), entity.kb_id


class Neighbourhoods:
    """The claims of some entities. Comparing two costs as much as the smaller has, so a hub is no dearer."""

    def __init__(
        self, by_id: Mapping[str, EntitySummary], ties: Mapping[str, Set[Tie]], relations: Mapping[str, Relation]
    ) -> None:
        self._by_id, self._relations = by_id, relations
        self._facts: dict[str, set[Tie]] = defaultdict(set)
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        self._dates: dict[str, dict[str, set[str]]] = defaultdict(dict)
        for entity, own in ties.items():
            for tie in own:
                if (other := by_id.get(tie.other)) and (relation := relations.get(tie.relation)):
                    if other.type not in VALUES:
                        self._neighbours[entity].add(tie.other)
                    if tie.believed:
                        self._facts[entity].add(tie)
                    if tie.believed and other.value and relation.single_value and relation.permanent:
                        self._dates[entity].setdefault(tie.relation, set()).add(other.value[:4])

    def weigh(self, one: EntitySummary, other: EntitySummary, likeness: tuple[float, str] | None) -> Suggestion | None:
        """`likeness` is the score and reason that their names give, or None if one is merely part of the other."""
        score, reason = likeness or (PARTIAL_NAME, "one's name is part of the other's")
        if objection := self._objection(one, other):
            return likeness and Suggestion("merge", (one, other), round(score / 2, 2), f"{reason}; but {objection}")
        shared = self._facts[one.kb_id] & self._facts[other.kb_id]
        facts = sorted(shared, key=lambda tie: (not self._is_contested(tie), -self._weight(tie.other), tie))
        near = (self._neighbours[one.kb_id] & self._neighbours[other.kb_id]) - {tie.other for tie in facts}
        neighbours = sorted(near, key=lambda kb_id: (-self._weight(kb_id), kb_id))
        doubt = prod(1 - SHARED_FACT * self._weight(kb_id) for kb_id in sorted({tie.other for tie in facts}))
        doubt *= prod(1 - SHARED_NEIGHBOUR * self._weight(kb_id) for kb_id in neighbours)
        reasons = [reason]
        if facts and self._is_contested(facts[0]):
            score = RIVALS
            reasons.append(f"they are rivals for {self._worded(facts.pop(0))}, which has one holder at a time")
        elif likeness or 1 - doubt >= MIN_SUPPORT:
            score = min(1 - (1 - score) * doubt, RIVALS - 0.01)
        else:
            return None
        if facts:
            reasons.append(f"both have {_some([self._worded(tie) for tie in facts])}")
        if neighbours:
            reasons.append(f"both are linked to {_some([self._by_id[kb_id].name for kb_id in neighbours])}")
        return Suggestion("merge", (one, other), round(score, 2), "; ".join(reasons))

    def _objection(self, one: EntitySummary, other: EntitySummary) -> str | None:
        for name in self._relations if other.kb_id in self._neighbours[one.kb_id] else ():
            if any(Tie(name, other.kb_id, way, True) in self._facts[one.kb_id] for way in (False, True)):
                return f"{name} holds between them"
        theirs = self._dates[other.kb_id]
        for name, years in sorted(self._dates[one.kb_id].items()):
            if years.isdisjoint(theirs.get(name, years)):
                return f"they differ in {name}"
        return None

    def _is_contested(self, tie: Tie) -> bool:
        """Where a place has several posts, two who lead it need not be rivals."""
        relation = self._relations[tie.relation]
        return relation.single_head and not relation.keep_title if tie.outgoing else relation.single_value

    def _weight(self, kb_id: str) -> float:
        """Sharing what many documents mention says little, and sharing an occupation or a year says less."""
        entity = self._by_id[kb_id]
        is_day = entity.type == DATE and (entity.value or "").count("-") == 2
        return (0.2 if entity.type in VALUES and not is_day else 1) / log2(max(2, entity.documents))

    def _worded(self, tie: Tie) -> str:
        name = self._by_id[tie.other].name
        return f"“{tie.relation} {name}”" if tie.outgoing else f"“{name} {tie.relation}”"


def _some(words: list[str]) -> str:
    return ", ".join(words[:_NAMED]) + f" and {len(words) - _NAMED} more" * (len(words) > _NAMED)


def acceptable(suggestions: Iterable[Suggestion]) -> list[tuple[str, str]]:
    """The ids to merge, of the suggestions that leave no doubt when taken together.

    A likeness between A and B, and another between B and C, are no reason to join A to C. Nor can "Pryce" be given to
    one of two Pryces who fit equally well.
    """
    merges = sorted((each for each in suggestions if each.action == "merge"), key=lambda each: -each.score)
    alike = {frozenset(entity.kb_id for entity in each.entities) for each in merges}
    groups: dict[str, list[str]] = {}
    """By entity: those that are one with it so far. The first keeps its name."""
    pairs = []
    for _, equals in groupby(merges, key=lambda each: each.score):
        tied = list(equals)
        choices = defaultdict(list)
        for each in tied:
            for one, other in (each.entities, each.entities[::-1]):
                if len(one.name) < len(other.name):
                    choices[one.kb_id].append(other.kb_id)
        torn = {one for one, own in choices.items() if any(frozenset((own[0], o)) not in alike for o in own[1:])}
        for each in tied:
            lesser, greater = (groups.setdefault(entity.kb_id, [entity.kb_id]) for entity in each.entities)
            if lesser is greater:
                continue
            is_direct = all(frozenset((member, greater[0])) in alike for member in lesser)
            if is_direct and lesser[0] == each.entities[0].kb_id and torn.isdisjoint(e.kb_id for e in each.entities):
                pairs.append((lesser[0], greater[0]))
                greater += lesser
                groups |= dict.fromkeys(lesser, greater)
            else:
                names = (entity.name for entity in each.entities)
                log.warning("Left %r and %r apart: one of them is as much like another entity", *names)
    return pairs
