"""Finds the facts that answer a question, in one step from an entity that it names or in two.

The wording is matched before the graph is read. So if the relation that fits best has no fact, there is no answer.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from kbbuilder.config import Relation
from kbbuilder.english.name_lexicon import GPE
from kbbuilder.english.questions import (
    IT,
    OTHER,
    as_question_of_date,
    asking_word,
    is_content,
    is_open,
    is_unreal,
    nestings,
    words_in,
)
from kbbuilder.graph import Transaction, asking, facts
from kbbuilder.graph.asking import Link, Named
from kbbuilder.records.results import Fact
from kbbuilder.usecases.querying.asking.demands import Demands
from kbbuilder.usecases.querying.asking.names import Name, Question
from kbbuilder.usecases.querying.asking.wordings import Reading, Wordings, word_by_word

MAX_FACTS = 10
SENTENCES = 3
MAX_MIDDLES = 4
"""The entities through which a question of two steps is followed."""
FEW_WORDS = 3
"""Content words: of a short question, or between the two mentions of a sentence that serves as a wording."""
_SECOND_STEP = 0.3
_LESSER_NAMESAKE = 0.05

_Pair = tuple[Named, Named]


class Lead(NamedTuple):
    """An entity that the question's wording leads to, after the names on the way."""

    via: tuple[str, ...]
    entity: Named


class Found(NamedTuple):
    facts: list[Fact]
    leads: list[Lead]


class _Path(NamedTuple):
    score: float
    links: tuple[Link, ...]
    """The last step first."""


class FactSearch:
    def __init__(
        self, tx: Transaction, relations: Mapping[str, Relation], wordings: Wordings, question: Question
    ) -> None:
        self._tx, self._relations, self._wordings, self._words = tx, relations, wordings, question.words
        self._year: str | None = None
        self._leads: list[Lead] = []

    def run(self, names: Sequence[Name]) -> Found:
        inside = {at for name in names for at in range(name.first, name.stop)}
        years = (
            word
            for at, word in enumerate(self._words)
            if at and at not in inside and self._words[at - 1] in ("in", "during") and re.fullmatch("[0-9]{4}", word)
        )
        self._year = next(years, None)
        tries = (self._paths(own, [n for n in names if n not in own]) for own in islice(self._groups(names), 2))
        ranked = sorted(next(filter(None, tries), []), key=_rank)
        ids = list(dict.fromkeys(link.kb_id for path in ranked for link in path.links))[:MAX_FACTS]
        return Found(facts.read(self._tx, ids, SENTENCES, self._year) if ids else [], self._leads)

    def _groups(self, names: Sequence[Name]) -> Iterator[list[Name]]:
        """What the question may be about. Names in a list go together."""
        groups: list[list[Name]] = []
        for name in names:
            between = self._words[groups[-1][-1].stop : name.first] if groups else []
            if {"and", "or"} & {*between} and {"and", "or", "the"} >= {*between}:
                groups[-1].append(name)
            else:
                groups.append([name])
        return (own for own in groups if any(name.entities for name in own) and not own[0].is_excepted(self._words))

    def _paths(self, group: Sequence[Name], others: Sequence[Name]) -> list[_Path]:
        phrase = list(self._words)
        spans = [(group[0].first, group[-1].stop, IT), *((name.first, name.stop, OTHER) for name in others)]
        for first, stop, mark in sorted(spans, reverse=True):
            phrase[first:stop] = [mark]
        if is_unreal(phrase):
            return []
        if "or" in self._words[group[0].stop : group[-1].first]:
            phrase = as_question_of_date(phrase) or phrase
        starts = [entity for name in group for entity in name.entities]
        whole = self._wordings.read(phrase)
        if is_open(phrase) and not group[1:]:
            return self._overview(whole, starts[0])
        sought = [entity for name in others if not name.is_excepted(self._words) for entity in name.entities]
        pairs = [*product(starts, sought)] or [*product(group[0].entities, group[-1].entities if group[1:] else ())]
        if two_steps := self._in_two_steps(whole):
            inner, outer = two_steps
            middles = self._follow(inner, starts, ())[:MAX_MIDDLES]
            ends = self._follow(outer, list(dict.fromkeys(path.links[0].end for path in middles)), others)
            return [
                _Path(first.score + last.score, last.links + first.links)
                for first, last in product(middles, ends)
                if first.links[0].end == last.links[0].start and first.links[0].kb_id != last.links[0].kb_id
            ]
        is_short = sum(map(is_content, phrase)) <= FEW_WORDS
        if pairs and is_short and whole.is_bare:
            links = asking.between(self._tx, pairs, self._every_way(), self._year)
            if links:
                return [_Path(link.confidence, (link,)) for link in links]
        if whole.steps:
            return self._follow(whole, starts, others, pairs)
        return self._by_sentences(phrase, starts, others) if is_short and asking_word(phrase) and not group[1:] else []

    def _overview(self, reading: Reading, entity: Named) -> list[_Path]:
        """What the entity is, then its own facts, and then those that point to it."""
        ways = {step[:2] for step in (reading.steps or self._wordings.read(["what", "is", IT]).steps)}
        links = asking.follow(self._tx, [entity], self._every_way(), self._year, each=asking.FEW)
        ranks = (2 * ((link.relation, link.forwards) in ways) + link.forwards + link.confidence for link in links)
        return [_Path(rank, (link,)) for rank, link in zip(ranks, links, strict=True)]

    def _every_way(self) -> list[asking.Way]:
        return list(product(self._relations, (True, False)))

    def _in_two_steps(self, whole: Reading) -> tuple[Reading, Reading] | None:
        """The best way to read it as a question about something that it only describes, if that fits better."""
        best, least = None, whole.score + _SECOND_STEP
        for description, rest in nestings(whole.phrase):
            if (inner := self._wordings.read(description)).steps:
                outer = self._wordings.read(rest)
                if inner.score + outer.score > least and self._are_two(inner, outer):
                    best, least = (inner, outer), inner.score + outer.score
        return best

    def _are_two(self, inner: Reading, outer: Reading) -> bool:
        """The rest of "Who is X's owner?" and of "Where is X's home?" asks for nothing more."""
        if not outer.steps or any("is" in match.words for match in outer.steps.values()):
            return False
        return not outer.is_bare or GPE not in self._wordings.types_reached(next(iter(inner.steps)))

    def _follow(
        self, reading: Reading, starts: Sequence[Named], others: Sequence[Name], pairs: Sequence[_Pair] = ()
    ) -> list[_Path]:
        """Best first. A fact that joins one of the `pairs`, which the question names, is the whole answer."""
        scores = {step[:2]: match.score for step, match in reversed([*reading.steps.items()])}
        ways = list(dict.fromkeys([*scores, *(step[:2] for step in reading.hinted)]))
        links = asking.follow(self._tx, starts, ways, self._year) if starts else []
        alike = Counter((link.start, link.relation, link.forwards) for link in links)
        has_all = len(links) < asking.MANY and not self._year
        near = links if has_all or not pairs else asking.between(self._tx, pairs, list(scores), self._year)
        joining = [
            _Path(scores[link.relation, link.forwards] + link.confidence / 10, (link,))
            for link in near
            if (link.start, link.end) in pairs and (link.relation, link.forwards) in scores
        ]
        paths = sorted(joining or self._judged(reading, links, starts, others), key=_rank)
        few = (link for link in links if alike[link.start, link.relation, link.forwards] <= MAX_MIDDLES)
        for link in (*(path.links[0] for path in paths[:MAX_MIDDLES]), *few):
            via = next((lead.via for lead in self._leads if lead.entity == link.start), ())
            self._leads.append(Lead((*via, link.start.name), link.end))
        return paths

    def _by_sentences(self, phrase: Sequence[str], starts: Sequence[Named], others: Sequence[Name]) -> list[_Path]:
        """No declared wording fits, so each of the entity's best facts is worded as its own sentence has it."""
        links = asking.follow(self._tx, starts[:1], self._every_way(), self._year, each=asking.FEW)
        wordings = [each for link in links if (said := _statement(link)) for each in word_by_word(link.relation, said)]
        return self._judged(Wordings(wordings, self._relations).read(phrase), links, starts, others)

    def _judged(
        self, reading: Reading, links: Sequence[Link], starts: Sequence[Named], others: Sequence[Name]
    ) -> list[_Path]:
        demands = Demands(self._wordings, self._words, reading.phrase, others)
        return [
            _Path(match.score + demands.merit(link) - _LESSER_NAMESAKE * starts.index(link.start), (link,))
            for link, (step, match) in product(links, reading.steps.items())
            if step[:2] == (link.relation, link.forwards) and demands.are_met(link, step, match)
        ]


def _rank(path: _Path) -> tuple[float, str]:
    return -path.score, path.links[0].kb_id


def _statement(link: Link) -> str | None:
    """Its sentence from one entity's name to the other's, if they are close."""
    names = (link.start.name, link.end.name)
    slots = dict(zip(names, ("{head}", "{tail}") if link.forwards else ("{tail}", "{head}"), strict=True))
    sentence = re.sub("[{}]", "", link.sentence or "")
    (start, first), (end, second) = sorted((sentence.find(name), name) for name in names)
    between = sentence[start + len(first) : end]
    if start < 0 or not 0 < sum(map(is_content, words_in(between))) <= FEW_WORDS:
        return None
    return f"{slots[first]} {between} {slots[second]}"
