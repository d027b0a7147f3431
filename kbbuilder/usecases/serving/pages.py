"""What the explorer shows of entities and facts."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Annotated

from pydantic import Field, Json

from kbbuilder.config import Relation
from kbbuilder.english.name_lexicon import GUESSES
from kbbuilder.errors import InputError
from kbbuilder.graph import Database, Transaction, explorer, facts, rivals, search
from kbbuilder.graph.explorer import TOP, Rank, Scope, Side
from kbbuilder.graph.facts import Filter
from kbbuilder.outputs.report import views
from kbbuilder.outputs.report.views import View
from kbbuilder.records import CONCEPT, VALUES
from kbbuilder.records.answers import Answer
from kbbuilder.records.display import shortened
from kbbuilder.records.explorer import Heading
from kbbuilder.records.passages import legible
from kbbuilder.records.results import EntitySummary
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.querying.entity_lookup import answering_to, lookup
from kbbuilder.usecases.review.fact_verdicts import verdicts_on

Count = Annotated[int, Field(ge=0, lt=2**31)]
Words = Annotated[str, Field(max_length=500)]

PAGE = 25
FIRST = 4
"""An entity's page opens with so many facts of each relation and direction."""
COUNTED = 500
TIMELINE_FACTS = 200
SCANNED_ARCS = 150
SCANNED_CLAIMS = 5_000
RIVALS = 6
WITNESSES = 6


class Pages:
    def __init__(self, database: Database, models: Callable[[], Models], ask: Callable[[str], Answer]) -> None:
        self._read, self._models, self._ask = database.read, models, ask

    def choices(self) -> View:
        config = self._models().config
        declared = {kind for relation in config.relations.values() for kind in (*relation.head, *relation.tail)}
        types = {*GUESSES, CONCEPT, *declared, *config.entities} - {*VALUES}
        return {"relations": sorted(config.relations), "types": sorted(types)}

    def entities(self, text: Words, limit: Annotated[int, Field(ge=1, le=100)]) -> list[View]:
        return [views.entity(each) for each in self._read(_called, text, limit)]

    def entity(self, id: str, believed: bool = True) -> View | None:
        """The id of one that was merged leads to the entity that took it in."""
        found = self._read(lookup, [id])[id]
        if not (entity := next((each for each in found if each.kb_id == id), found[0] if found else None)):
            return None
        relations = self._models().config.relations
        mutual = {name for name, relation in relations.items() if relation.symmetric}
        lists: list[tuple[Side | None, Collection[str]]] = [
            (None, mutual),
            ("head", relations.keys() - mutual),
            ("tail", relations.keys() - mutual),
        ]
        groups: list[View] = [
            group | {"side": side}
            for side, names in lists
            for group in self._read(_groups, _scopes(entity.kb_id, side, believed), names)
        ]
        groups.sort(key=lambda group: (group["side"] == "tail", group["count"] > FIRST, group["relation"]))
        return {"entity": views.entity(entity), "groups": groups}

    def facts(
        self,
        relation: str,
        entity: str | None = None,
        side: Side | None = None,
        believed: bool = True,
        after: Json[tuple[float, Count, str]] = TOP,
    ) -> View:
        scopes = _scopes(entity, side, believed) if entity else [Scope(believed=believed)]
        return self._read(_pages, scopes, [relation], after, PAGE).get(relation, views.page([], None))

    def fact(self, id: str) -> View | None:
        if not (found := self._read(facts.read, [id], 0)):
            return None
        [fact] = found
        others = self._read(rivals.in_conflict_with, id)[:PAGE] if fact.conflict else []
        endings = [period.ending_fact for period in fact.periods if period.ending_fact]
        [own] = self._read(cards, [id])
        return {"fact": own, "rivals": self._read(cards, others), "endings": self._read(cards, endings)}

    def sentences(self, id: str, after: str = "") -> View:
        found = self._read(explorer.statements, id, after, PAGE)
        among = {id: [evidence for own in found.values() for evidence in own]}
        own, places = self._read(explorer.quoted, [id], PAGE, among)
        items = [views.quotation(each, places.get((id, each.document))) for fact in own for each in fact.evidence]
        return views.page(items, max(found) if len(found) == PAGE else None)

    def timeline(self, id: str) -> View:
        ids = self._read(facts.rank, Filter(entities=[id]), TIMELINE_FACTS + 1)
        return {
            "items": self._read(cards, ids[:TIMELINE_FACTS]),
            "chosenFrom": TIMELINE_FACTS * (len(ids) > TIMELINE_FACTS),
        }

    def remarks(self, id: str, after: str = "") -> View:
        found, following = self._read(explorer.remarks, id, after, SCANNED_ARCS)
        can_relate = relatable(self._models().config.relations.values())
        items = [
            {
                "words": each.words and [*map(shortened, each.words)],
                "quotation": views.quotation(each.evidence, each.document),
                "canRelate": can_relate(*each.types),
            }
            for each in sorted(found, key=lambda each: not each.words)
        ]
        return views.page(items, following)

    def conflicts(self, after: str = "") -> View:
        """No index finds them, so a page holds those among the next claims."""
        claims = self._read(explorer.sample, after, SCANNED_CLAIMS)
        contested = [each.kb_id for each in claims if each.conflict]
        items, seen = [], set()
        for kb_id in contested[:PAGE]:
            if kb_id not in seen:
                seen.update(group := sorted([kb_id, *self._read(rivals.in_conflict_with, kb_id)]))
                items.append({"facts": self._read(cards, group[:RIVALS]), "rivals": len(group)})
        if contested[PAGE:]:
            return views.page(items, contested[PAGE - 1])
        return views.page(items, claims[-1].kb_id if len(claims) == SCANNED_CLAIMS else None)

    def ask(self, question: Words) -> View:
        answer = self._ask(question)
        passages = [
            {
                "text": legible(each.text),
                "start": each.start,
                "via": [*map(shortened, each.via)],
                "source": views.source(each.document, each.title, each.date, each.url, each.document_id, each.page),
            }
            for each in answer.passages
        ]
        return {"facts": self._read(cards, [fact.kb_id for fact in answer.facts]), "passages": passages}

    def documents(self, entity: str | None = None, after: str = "") -> View:
        size = 2 * PAGE
        if entity is None:
            found = self._read(explorer.documents, after, size + 1)
            following = found[size - 1].kb_id if found[size:] else None
        else:
            if after and not (after.isascii() and after.isdigit() and len(after) < 10):
                raise InputError(f"{after!r} is not the key of a page")
            found = self._read(explorer.mentioning, entity, int(after or 0), size + 1)
            following = str(int(after or 0) + size) if found[size:] else None
        newest_first = sorted(found[:size], key=lambda each: (each.date or "", each.id), reverse=True)
        return views.page([source_of(each) for each in newest_first], following)


def relatable(relations: Collection[Relation]) -> Callable[[str, str], bool]:
    """Says whether any relation takes mentions of two types, in either order."""
    return cache(lambda one, other: any(each.accepts(one, other) or each.accepts(other, one) for each in relations))


def source_of(document: Heading) -> View:
    return views.source(document.id, document.title, document.date, document.url, document.kb_id)


def cards(tx: Transaction, ids: list[str]) -> list[View]:
    """These facts, each with its best sentence and those that give its dates and amount."""
    if not ids:
        return []
    (found, places), verdicts = explorer.quoted(tx, ids, WITNESSES), verdicts_on(tx, ids)
    return [views.fact(fact, 1, places, verdicts.get(fact.kb_id)) for fact in found]


def _called(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    """`answering_to` would scan for a word that the index leaves out, such as the first letters of "Theo"."""
    exact = answering_to(tx, text) if search.indexed_words(text) else lookup(tx, [text])[text]
    return list(dict.fromkeys(exact + search.names(tx, text, limit)))[:limit]


def _scopes(entity: str, side: Side | None, believed: bool) -> list[Scope]:
    """With no side, as for a symmetric relation, both."""
    return (
        [Scope(entity, side, believed)] if side else [Scope(entity, "head", believed), Scope(entity, "tail", believed)]
    )


def _groups(tx: Transaction, scopes: Sequence[Scope], relations: Collection[str]) -> list[View]:
    counts = sum((Counter(explorer.counts(tx, scope, relations, COUNTED)) for scope in scopes), Counter[str]())
    return [
        page | {"relation": name, "count": min(counts[name], COUNTED), "capped": counts[name] >= COUNTED}
        for name, page in (_pages(tx, scopes, counts, TOP, FIRST) if counts else {}).items()
    ]


def _pages(
    tx: Transaction, scopes: Sequence[Scope], relations: Collection[str], after: Rank, size: int
) -> dict[str, View]:
    ranks: dict[str, list[Rank]] = defaultdict(list)
    for scope in scopes:
        for name, own in explorer.ranked(tx, scope, relations, after, size + 1).items():
            ranks[name] = sorted(ranks[name] + own, reverse=True)
    found = {card["id"]: card for card in cards(tx, [kb_id for own in ranks.values() for *_, kb_id in own[:size]])}
    return {
        name: views.page(
            [found[kb_id] for *_, kb_id in own[:size] if kb_id in found],
            json.dumps(own[size - 1]) if own[size:] else None,
        )
        for name, own in ranks.items()
    }
