"""From an NLI model's answers to the chance that a sentence states a relation.

Such a model calls almost anything entailed that shares the hypothesis's words, so only its surest answers are taken
at face value, and less so where it is known to err: over a long path, or of a name that has no type.
"""

from collections.abc import Sequence

from scipy.special import expit

from kbbuilder.config import Relation
from kbbuilder.extractors.entailment.premise import Premise, premise_of
from kbbuilder.extractors.entailment.teacher import Teacher
from kbbuilder.extractors.readings import Reading
from kbbuilder.records import UNKNOWN

_EVEN = 2.3
"""The log-odds at which the model is right half the time. The doubts below are in the same unit."""
_SLOPE = 1.3
_UNTYPED = 1.5
_EACH_FURTHER_STEP = 0.8
_NO_PATH = 1.0
_PLAIN_STEPS = 2
_CLEAR_LEAD = 1.0


def label(teacher: Teacher, relation: Relation, readings: Sequence[Reading]) -> list[float]:
    """Any template may be the one that is entailed. Where it could be read backwards, it must be more so forwards."""
    premises = [premise_of(reading) for reading in readings]
    best = _best(teacher, relation, premises)
    odds = [score - _doubt(relation, reading) for (score, _), reading in zip(best, readings, strict=True)]
    reversible = [
        place
        for place, reading in enumerate(readings)
        if odds[place] > 0 and not relation.symmetric and relation.accepts(reading.tail.type, reading.head.type)
    ]
    questions = [
        (premises[place].text, premises[place].hypothesis(best[place][1], swapped=True)) for place in reversible
    ]
    chances = [float(expit(_SLOPE * (each - _EVEN))) for each in odds]
    for place, backwards in zip(reversible, teacher.ask(questions), strict=True):
        chances[place] *= _forwards(best[place][0] - backwards, readings[place])
    return chances


def _best(teacher: Teacher, relation: Relation, premises: Sequence[Premise]) -> list[tuple[float, str]]:
    asked = [(premise.text, premise.hypothesis(template)) for premise in premises for template in relation.templates]
    answers = iter(teacher.ask(asked))
    return [max([(next(answers), template) for template in relation.templates]) for _ in premises]


def _doubt(relation: Relation, reading: Reading) -> float:
    doubt = _EACH_FURTHER_STEP * abs(len(reading.route) - _PLAIN_STEPS) if reading.route else _NO_PATH
    for mention, types in ((reading.head, relation.head), (reading.tail, relation.tail)):
        doubt += _UNTYPED * (mention.type == UNKNOWN and mention.kind == "name" and UNKNOWN not in types)
    return doubt


def _forwards(lead: float, reading: Reading) -> float:
    return float(expit(3 * lead / _CLEAR_LEAD))
