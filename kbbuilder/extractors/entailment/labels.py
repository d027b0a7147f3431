"""From an NLI model's answers to the chance that a sentence states a relation.

Such a model calls almost anything entailed that shares the hypothesis's words, so only its surest answers are taken
at face value, and less so where it is known to err: over a long path, or of a name that has no type. A vague template
is entailed even by phrases that say nothing, and then a sentence must do at least as well.
"""

from collections.abc import Sequence
from statistics import median

from scipy.special import expit

from kbbuilder.config import Relation
from kbbuilder.extractors.entailment.premise import Premise, premise_of
from kbbuilder.extractors.entailment.teacher import Teacher
from kbbuilder.extractors.readings import Reading
from kbbuilder.records import UNKNOWN

_EVEN, _SURE = 2.3, 5.6
"""The log-odds at which the model is right half the time, and about the highest that it gives."""
_HIGHEST_BAR, _ALLOWANCE = 4.0, 0.3
_SURE_ODDS = 4.3
"""What its surest answer is worth, as true log-odds. The doubts are in the same unit."""
_UNTYPED = 2.0
_EACH_OTHER_STEP = 1.0
_NO_PATH = 1.3
_PLAIN_STEPS = 2
_EVEN_LEAD, _LEAD_SLOPE = 0.4, 4.0
_WORTH_REVERSING = 0.1
_IDLE_PHRASES = [
    f"{one} {link} {other}"
    for link in ("of", "with", "on")
    for one, other in (("{head}", "{tail}"), ("{tail}", "{head}"))
]
IDLE_PAIRS = 3


class Examiner:
    def __init__(self, teacher: Teacher, relation: Relation, typical: Sequence[Reading]) -> None:
        """The `typical` readings lend their arguments to the phrases that say nothing.

        Terms are hidden there, since the model knows what they do: "lithium with tremor" would entail a side effect.
        """
        self._teacher, self._relation = teacher, relation
        pairs = [premise_of(reading, hide_own_types=True) for reading in typical]
        self._bars = {}
        for template in relation.templates:
            idle = [(pair.hypothesis(phrase), pair.hypothesis(template)) for pair in pairs for phrase in _IDLE_PHRASES]
            self._bars[template] = min(max(_EVEN, median(teacher.ask(idle)) - _ALLOWANCE), _HIGHEST_BAR)

    def label(self, readings: Sequence[Reading]) -> list[float]:
        """Any template will do. Where the types allow both directions, it must be more entailed forwards."""
        premises = [premise_of(reading) for reading in readings]
        best = self._best(premises)
        chances = [float(expit(odds - self._doubt(each))) for (odds, _, _), each in zip(best, readings, strict=True)]
        places = [at for at, each in enumerate(readings) if chances[at] > _WORTH_REVERSING and self._reverses(each)]
        questions = [(premises[at].text, premises[at].hypothesis(best[at][2], swapped=True)) for at in places]
        for at, backwards in zip(places, self._teacher.ask(questions), strict=True):
            chances[at] *= float(expit(_LEAD_SLOPE * (best[at][1] - backwards - _EVEN_LEAD)))
        return chances

    def _best(self, premises: Sequence[Premise]) -> list[tuple[float, float, str]]:
        """For each premise: the true log-odds of its best template, the model's answer, and that template."""
        answers = []
        for template, bar in self._bars.items():
            given = self._teacher.ask([(premise.text, premise.hypothesis(template)) for premise in premises])
            answers.append([(_SURE_ODDS * (each - bar) / (_SURE - bar), each, template) for each in given])
        return [max(each) for each in zip(*answers, strict=True)]

    def _reverses(self, reading: Reading) -> bool:
        return not self._relation.symmetric and self._relation.accepts(reading.tail.type, reading.head.type)

    def _doubt(self, reading: Reading) -> float:
        doubt = _EACH_OTHER_STEP * abs(len(reading.route) - _PLAIN_STEPS) if reading.route else _NO_PATH
        for mention, types in ((reading.head, self._relation.head), (reading.tail, self._relation.tail)):
            if mention.type == UNKNOWN and mention.kind == "name" and UNKNOWN not in types:
                doubt += _UNTYPED
        return doubt
