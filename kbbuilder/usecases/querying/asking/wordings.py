"""Matches the words of a question to relations, by the statements that each relation is declared with.

A built-in relation has those of config/wordings.toml. A user's has its name, templates, patterns and examples.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice, product
from operator import itemgetter
from typing import Any, NamedTuple

from kbbuilder.config import Relation
from kbbuilder.english.lexicon import POSTS, ROLES
from kbbuilder.english.questions import IT, OTHER, PREPOSITIONS, Cue, asking_word, circumstance_in, cues_in, words_in
from kbbuilder.english.spelling import singular
from kbbuilder.english.word_vectors import Vocabulary, stem
from kbbuilder.records import DATE

POST = "{post}"
LOOSE = 0.85
"""What a wording is worth that fits another relation better, or that is one word of a longer statement."""
MARGIN = 0.25
"""Steps that score within this of the best are all followed."""
MAX_STEPS = 20
_MOST_CHOICES = 32
_AGREEMENT, _DISAGREEMENT, _SECOND_WORDING = 0.3, -0.3, 0.3


class Step(NamedTuple):
    """From an entity along a relation: to its tails, or else to its heads."""

    relation: str
    forwards: bool
    by_post: bool = False
    """The question names a job title, which the fact must have."""


class Match(NamedTuple):
    score: float
    """About 1 for each word of the wording that fits best."""
    words: frozenset[str]
    """The question's words that it accounts for."""

    @property
    def is_bare(self) -> bool:
        """It rests on "is" or a preposition alone."""
        return self.words <= {"is", *PREPOSITIONS}


class Reading(NamedTuple):
    """A phrase about `IT`, and the steps that it may mean, best first."""

    phrase: Sequence[str]
    steps: Mapping[Step, Match]
    hinted: Sequence[Step]
    """Those that fit less well. They give no answer, but may lead to a passage."""

    @property
    def score(self) -> float:
        return max((match.score for match in self.steps.values()), default=0)

    @property
    def is_bare(self) -> bool:
        return all(match.is_bare for match in self.steps.values())


class Wording(NamedTuple):
    step: Step
    cues: Sequence[Cue]
    weight: float
    circumstance: str | None


class Wordings:
    def __init__(self, wordings: Iterable[Wording], relations: Mapping[str, Relation]) -> None:
        self._relations = relations
        self._by_first_word: dict[str, list[Wording]] = defaultdict(list)
        for wording in wordings:
            self._by_first_word[wording.cues[0].word].append(wording)
        words = (cue.word for own in self._by_first_word.values() for wording in own for cue in wording.cues)
        self._vocabulary = Vocabulary(words)
        self._near = lru_cache(maxsize=1024)(self._words_near)
        self._asked_by: dict[str, set[str]] = defaultdict(set)
        own_types = {kind: kind.lower() for each in relations.values() for kind in (*each.head, *each.tail)}
        for kind, nouns in (own_types | _declared()["types"]).items():
            for noun in words_in(nouns):
                self._asked_by[stem(noun)].add(kind)

    def knows(self, word: str) -> bool:
        """Whether it is a word for a relation, a type or a job."""
        return word in self._vocabulary or self.names_a_type(word) or is_post(word)

    def names_a_type(self, word: str) -> bool:
        return stem(word) in self._asked_by

    def types_asked(self, phrase: Sequence[str]) -> set[str]:
        """Empty if it does not say."""
        words = (*(cue.word for cue in cues_in(phrase) if cue.is_fronted), asking_word(phrase) or "")
        return next((self._asked_by[stem(word)] for word in words if self.names_a_type(word)), set())

    def could_answer(self, kind: str, asked: set[str]) -> bool:
        """Nobody has said which words ask for a type of the user's, so any do but those for a date."""
        return not asked or kind in asked or (kind not in _declared()["types"] and DATE not in asked)

    def types_reached(self, step: Step) -> Sequence[str]:
        relation = self._relations[step.relation]
        return relation.tail if step.forwards else relation.head

    def read(self, phrase: Sequence[str]) -> Reading:
        matches = self._matches(phrase)
        steps = sorted(matches, key=lambda step: (-matches[step].score, step))[:MAX_STEPS]
        kept: dict[Step, Match] = {}
        for step in (step for step in steps if matches[step].score >= matches[steps[0]].score - MARGIN):
            back = kept.get(step._replace(forwards=not step.forwards))
            if not back or back.score == matches[step].score or self._needs_no_side(step):
                kept[step] = matches[step]
        return Reading(phrase, kept, [step for step in steps if step not in kept and not matches[step].is_bare])

    def _needs_no_side(self, step: Step) -> bool:
        """Where the types allow only one way from an entity, the grammar need not choose."""
        relation = self._relations[step.relation]
        return relation.symmetric or bool(relation.head and relation.tail and not {*relation.head} & {*relation.tail})

    def _matches(self, phrase: Sequence[str]) -> dict[Step, Match]:
        cues, asked = cues_in(phrase), self.types_asked(phrase)
        asks_who = asking_word(phrase) in ("who", "whom")
        found: dict[Step, list[tuple[float, list[Cue]]]] = defaultdict(list)
        for word in dict.fromkeys(word for cue in cues for word in self._near(cue.word)):
            for wording in self._by_first_word.get(word, ()):
                if asks_who and wording.circumstance and wording.circumstance not in phrase:
                    continue
                pairs = ([(self._fit(cue, own, wording.step), cue) for cue in cues] for own in wording.cues)
                fits = [max(own, key=itemgetter(0)) for own in pairs]
                used = [cue for fit, cue in fits if fit]
                if len({cue.word for cue in used}) == len(fits):
                    found[wording.step].append((sum(fit for fit, _ in fits) + wording.weight - 1, used))
        matches = {step: self._summed(step, own, asked) for step, own in found.items()}
        nouns = {cue.word for cue in cues if cue.is_fronted and not self.names_a_type(cue.word)}
        worded = {step: match for step, match in matches.items() if not match.is_bare}
        return worded if any(nouns & match.words for match in worded.values()) else matches

    def _words_near(self, word: str) -> dict[str, float]:
        if word in PREPOSITIONS or word in ("is", "do"):
            return {word: 1}
        near = {each: fit for each, fit in self._vocabulary.near(word).items() if each not in PREPOSITIONS}
        return near | ({POST: 1} if is_post(word) else {})

    def _fit(self, cue: Cue, own: Cue, step: Step) -> float:
        fit = self._near(cue.word).get(own.word, 0)
        if not fit or cue.side == own.side or None in (cue.side, own.side):
            return fit
        return 0.9 * fit if self._needs_no_side(step) or "subject" not in (cue.side, own.side) else 0

    def _summed(self, step: Step, fitting: list[tuple[float, list[Cue]]], asked: set[str]) -> Match:
        score, best = max(fitting, key=itemgetter(0))
        used = {cue for _, own in fitting for cue in own}
        if any(cue.is_fronted for cue in used) and used != {*best}:
            score += _SECOND_WORDING
        if asked and (kinds := self.types_reached(step)):
            score += _AGREEMENT if any(self.could_answer(kind, asked) for kind in kinds) else _DISAGREEMENT
        return Match(score, frozenset(cue.word for cue in used))


def is_post(word: str) -> bool:
    return singular(word) in POSTS or singular(word) in ROLES


@cache
def _declared() -> dict[str, Any]:
    return tomllib.loads(files("kbbuilder.config").joinpath("wordings.toml").read_text("utf-8"))


@lru_cache(maxsize=4)
def wordings_for(relations: tuple[tuple[str, Relation], ...]) -> Wordings:
    return Wordings((each for name, own in relations for each in _of_relation(name, own)), dict(relations))


def _of_relation(name: str, relation: Relation) -> Iterator[Wording]:
    for table, weight in (("exact", 1), ("loose", LOOSE)):
        for statement in _declared()[table].get(name, ()) if relation.builtin else ():
            yield from _both_ways(name, statement, weight)
    own = [*relation.templates, *(each for pattern in relation.patterns for each in _choices(pattern))]
    for statement in own:
        yield from word_by_word(name, statement)
    for example in relation.examples:
        yield from word_by_word(name, re.sub(r"^[^{]*|[^}]*$", "", example))
    if not relation.builtin:
        yield from _of_name(name)


def _choices(pattern: str) -> Iterator[str]:
    """
    >>> [" ".join(each.split()) for each in _choices("{tail:ORG} <subj [buy|own] obj> {head} in {DATE} @0.6")]
    ['{tail:ORG} buy {head} in', '{tail:ORG} own {head} in']
    """
    parts = re.split(r"\[([^]]*)]", re.sub(r"<\S+|\S+>|@[\d.]+|\{(?!head|tail)[^}]*}", "", pattern))
    options = (part.split("|") if at % 2 else [part] for at, part in enumerate(parts))
    return map("".join, islice(product(*options), _MOST_CHOICES))


def _of_name(name: str) -> Iterator[Wording]:
    """A name such as `treats` or `made_in` reads from head to tail. A noun does not say which way it runs."""
    words = " ".join(words_in(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))
    first, _, rest = words.partition(" ")
    if first == "has" and rest:
        yield from word_by_word(name, f"{{tail}} is the {rest} of {{head}}")
    elif first.endswith(("s", "ed")) or words.split()[-1] in PREPOSITIONS:
        yield from word_by_word(name, f"{{head}} {'is' * bool(rest)} {words} {{tail}}")
    else:
        for each in word_by_word(name, f"{{head}} {words} {{tail}}"):
            yield each._replace(cues=[cue._replace(side=None) for cue in each.cues], weight=LOOSE * each.weight)


def word_by_word(name: str, statement: str) -> Iterator[Wording]:
    """The whole statement, and each of its words alone, since nobody has said which of them matter."""
    for whole in _both_ways(name, statement, 1):
        yield whole
        if whole.cues[1:]:
            yield from (whole._replace(cues=[cue], weight=LOOSE) for cue in whole.cues)


def _both_ways(name: str, statement: str, weight: float) -> Iterator[Wording]:
    for forwards, (it, other) in ((True, ("head", "tail")), (False, ("tail", "head"))):
        text = re.sub(rf"\{{{other}(:[^}}]*)?}}", OTHER, re.sub(rf"\{{{it}(:[^}}]*)?}}", IT, statement))
        if IT in text and (cues := cues_in(words := words_in(text))):
            yield Wording(Step(name, forwards, POST in statement), cues, weight, circumstance_in(words))
