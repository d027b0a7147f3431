"""Finds the facts that answer a question, in one step from an entity that it names or in two.

The wording is matched before the graph is read. So if the relation that fits best has no fact, there is no answer.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from kbbuilder.config import Relation
from kbbuilder.config.builtin import SAME_POST
from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import GPE
from kbbuilder.english.questions import (
    EXCEPTING,
    IT,
    OTHER,
    PAST,
    as_question_of_date,
    asking_word,
    is_content,
    nestings,
    words_in,
)
from kbbuilder.english.word_vectors import stem
from kbbuilder.graph import Transaction, asking, facts
from kbbuilder.graph.asking import Link, Named
from kbbuilder.records import DATE
from kbbuilder.records.results import Fact
from kbbuilder.usecases.querying.asking.names import Name, Question
from kbbuilder.usecases.querying.asking.wordings import Match, Step, Wordings, is_post, word_by_word

MAX_FACTS = 10
SENTENCES = 3
MARGIN = 0.25
"""Readings that score within this of the best are all followed."""
MAX_STEPS = 20
MAX_MIDDLES = 4
"""The entities through which a question of two steps is followed."""
MAX_WORDS_BETWEEN = 3
"""A sentence with more between its two mentions is no wording of its fact."""
_SECOND_STEP = 0.3

_Pair = tuple[Named, Named]


class Lead(NamedTuple):
    """An entity that the question's wording leads to, after the names on the way."""

    via: tuple[str, ...]
    entity: Named


class Found(NamedTuple):
    facts: list[Fact]
    leads: list[Lead]


class _Reading(NamedTuple):
    """A phrase about `IT`, and the steps that it may mean."""

    phrase: Sequence[str]
    steps: Mapping[Step, Match]
    hinted: Sequence[Step]
    """Those that fit less well. They give no answer, but may lead to a passage."""

    @property
    def score(self) -> float:
        return max((match.score for match in self.steps.values()), default=0)


class _Path(NamedTuple):
    score: float
    links: tuple[Link, ...]
    """The last step first."""


class FactSearch:
    def __init__(
        self, tx: Transaction, relations: Mapping[str, Relation], wordings: Wordings, question: Question
    ) -> None:
        self._tx, self._relations, self._wordings, self._question = tx, relations, wordings, question
        self._words = question.words
        self._wants_former = bool(PAST.intersection(self._words)) or "used to" in " ".join(self._words)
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
        return (own for own in groups if any(name.entities for name in own) and not self._is_excepted(own[0]))

    def _is_excepted(self, name: Name) -> bool:
        return bool(EXCEPTING.intersection(self._words[max(0, name.first - 1) : name.first]))

    def _paths(self, group: Sequence[Name], others: Sequence[Name]) -> list[_Path]:
        phrase = list(self._words)
        spans = [(group[0].first, group[-1].stop, IT), *((name.first, name.stop, OTHER) for name in others)]
        for first, stop, mark in sorted(spans, reverse=True):
            phrase[first:stop] = [mark]
        if "or" in self._words[group[0].stop : group[-1].first]:
            phrase = as_question_of_date(phrase) or phrase
        starts = [entity for name in group for entity in name.entities]
        whole = self._read(phrase)
        sought = [entity for name in others if not self._is_excepted(name) for entity in name.entities]
        pairs = [*product(starts, sought)] or [*product(group[0].entities, group[-1].entities if group[1:] else ())]
        nested = ((inner, outer) for own, outer in nestings(phrase) if (inner := self._read(own)).steps)
        both = [(inner, outer) for inner, rest in nested if self._are_two(inner, outer := self._read(rest))]
        inner, outer = max(both, key=lambda each: each[0].score + each[1].score, default=(None, None))
        if inner and outer and inner.score + outer.score - _SECOND_STEP > whole.score:
            middles = self._follow(inner, starts, ())[:MAX_MIDDLES]
            ends = self._follow(outer, list(dict.fromkeys(path.links[0].end for path in middles)), others)
            return [
                _Path(first.score + last.score, last.links + first.links)
                for first, last in product(middles, ends)
                if first.links[0].end == last.links[0].start and first.links[0].kb_id != last.links[0].kb_id
            ]
        is_short = sum(map(is_content, phrase)) <= MAX_WORDS_BETWEEN
        if pairs and is_short and all(match.is_bare for match in whole.steps.values()):
            links = asking.between(self._tx, pairs, self._every_way(), self._year)
            if links:
                return [_Path(link.confidence, (link,)) for link in links]
        if whole.steps:
            return self._follow(whole, starts, others, pairs)
        return self._by_sentences(phrase, starts, others) if is_short and asking_word(phrase) and not group[1:] else []

    def _every_way(self) -> list[asking.Way]:
        return list(product(self._relations, (True, False)))

    def _read(self, phrase: Sequence[str], wordings: Wordings | None = None) -> _Reading:
        matches = (wordings or self._wordings).match(phrase)
        least = max((match.score for match in matches.values()), default=0) - MARGIN
        steps = sorted(matches, key=lambda step: (-matches[step].score, step))[:MAX_STEPS]
        kept: dict[Step, Match] = {}
        for step in (step for step in steps if matches[step].score >= least):
            back = kept.get(step._replace(forwards=not step.forwards))
            if not back or back.score == matches[step].score or self._goes_both_ways(step):
                kept[step] = matches[step]
        return _Reading(phrase, kept, [step for step in steps if step not in kept and not matches[step].is_bare])

    def _goes_both_ways(self, step: Step) -> bool:
        """Where the types allow only one way from an entity, the grammar need not choose."""
        relation = self._relations[step.relation]
        return relation.symmetric or bool(relation.head and relation.tail and not {*relation.head} & {*relation.tail})

    def _are_two(self, inner: _Reading, outer: _Reading) -> bool:
        """ "Who is X's owner?" asks for no more than the owner, and "Where is X's home?" for no more than that place."""
        if not (inner.steps and outer.steps) or any("is" in match.words for match in outer.steps.values()):
            return False
        relation, forwards, _ = next(iter(inner.steps))
        kinds = self._relations[relation].tail if forwards else self._relations[relation].head
        return GPE not in kinds or not all(match.is_bare for match in outer.steps.values())

    def _follow(
        self, reading: _Reading, starts: Sequence[Named], others: Sequence[Name], pairs: Sequence[_Pair] = ()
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
        return self._judged(self._read(phrase, Wordings(wordings, self._relations)), links, starts, others)

    def _judged(
        self, reading: _Reading, links: Sequence[Link], starts: Sequence[Named], others: Sequence[Name]
    ) -> list[_Path]:
        asked = self._wordings.types_asked(reading.phrase)
        paths = []
        for link, (step, match) in product(links, reading.steps.items()):
            if step[:2] != (link.relation, link.forwards):
                continue
            said = _stems(f"{link.sentence or ''} {link.title or ''} {link.end.name}")
            if self._answers(link, step, reading.phrase, asked) and self._is_all(
                reading.phrase, match, link, said, others
            ):
                shared = sum(stem(word) in said for word in reading.phrase if is_content(word))
                place = well_known.look_up(link.end.name)
                merits = (
                    0.05 * shared,
                    0.3 * (link.former == self._wants_former),
                    0.1 * (link.end.type in asked) + 0.1 * bool(place and place.rank in reading.phrase),
                    0.1 * link.confidence + 0.02 * min(link.support, 3) - 0.1 * link.inferred,
                    -0.05 * starts.index(link.start),
                )
                paths.append(_Path(match.score + sum(merits), (link,)))
        return paths

    def _answers(self, link: Link, step: Step, phrase: Sequence[str], asked: set[str]) -> bool:
        """Whether it is the kind of thing that is asked for."""
        if step.by_post and not _post_in(phrase) <= _stems(_same_post(link.title or link.sentence or "")):
            return False
        if DATE in asked:
            return link.end.type == DATE or link.is_dated
        return asking_word(phrase) in ("which", "what") or self._wordings.could_answer(link.end.type, asked)

    def _is_all(self, phrase: Sequence[str], match: Match, link: Link, said: set[str], others: Sequence[Name]) -> bool:
        """Whether the fact leaves out no name of the question, and at most one word that is not its main one."""
        for name in others:
            is_there = {*map(stem, self._words[name.first : name.stop])} <= said
            if self._is_excepted(name):
                if link.end.kb_id in (entity.kb_id for entity in name.entities):
                    return False
            elif not is_there:
                return False
        left = [
            at
            for at, word in enumerate(phrase)
            if is_content(word)
            and word not in match.words
            and stem(word) not in said
            and not self._wordings.names_a_type(word)
        ]
        return len(left) <= 1 and not any(
            "how" in phrase[at - 1 : at] or "of" in phrase[at + 1 : at + 2] for at in left
        )


def _rank(path: _Path) -> tuple[float, str]:
    return -path.score, path.links[0].kb_id


def _stems(text: str) -> set[str]:
    return set(map(stem, words_in(text)))


def _post_in(phrase: Sequence[str]) -> set[str]:
    """The stems of the job title that it names, with the word that narrows it: "finance minister"."""
    last = max(at for at, word in enumerate(phrase) if is_post(word))
    return _stems(_same_post(" ".join(filter(is_content, phrase[max(0, last - 1) : last + 1]))))


def _same_post(title: str) -> str:
    return SAME_POST.get(title.lower(), title)


def _statement(link: Link) -> str | None:
    """Its sentence from one entity's name to the other's, if they are close."""
    names = (link.start.name, link.end.name)
    slots = dict(zip(names, ("{head}", "{tail}") if link.forwards else ("{tail}", "{head}"), strict=True))
    sentence = re.sub("[{}]", "", link.sentence or "")
    (start, first), (end, second) = sorted((sentence.find(name), name) for name in names)
    between = sentence[start + len(first) : end]
    if start < 0 or not 0 < sum(map(is_content, words_in(between))) <= MAX_WORDS_BETWEEN:
        return None
    return f"{slots[first]} {between} {slots[second]}"
