"""Fits the starter's calibration on text that it did not learn from, and holds back relations that are often wrong.

That text is labels/validation and the held-out articles of Re-DocRED. The figures printed are cross-validated over
documents.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
from bench.datasets import model_labelled, redocred
from bench.datasets.implications import SYMMETRIC
from bench.datasets.news import Story, document_of
from scipy.optimize import minimize
from scipy.special import expit
from starter_training.examples import default_analyser
from starter_training.public_sets import HELD_OUT_ARTICLES, SELDOM_LABELLED

from kbbuilder.config import Config, builtin_relations
from kbbuilder.extractors.starter import readings
from kbbuilder.records import Mention, Parse, arcs_of
from kbbuilder.records.results import Argument, Prediction
from kbbuilder.records.scores import STATED
from kbbuilder.records.statements import scores_in
from kbbuilder.starter.calibration import FILE, Calibration, doublings, log_odds

LABELLED = {"validation": 1.0, "redocred": 0.95}
"""The share of the true facts that each set is taken to have labelled."""
OWN_OFFSET = 0.3
"""How far a relation's own offset is expected to stray, in log-odds. Few facts can move it little further."""
ALIKE = 3
"""The facts of one relation in one sentence are right or wrong together, so they weigh no more than this many."""
MIN_PRECISION = 0.8
ENOUGH_FACTS = 5
STEP, MAX_LOWERING = 0.25, 2.0
"""A relation that falls short has its offset lowered by these steps, and past that it is held."""
FOLDS = 5

Judge = Callable[[Prediction], bool | None]
"""None for a fact that is neither right nor wrong."""


class Sample(NamedTuple):
    """The surest reading of a fact. Its first four fields are what `Calibration.confidence` is told."""

    relation: str
    chance: float
    length: int
    rival: float
    is_right: bool
    source: str
    document: int
    sentence: int


def samples(data: Path) -> Iterator[Sample]:
    passages = model_labelled.split(data, "validation")
    for number, parse in enumerate(default_analyser().analyse(list(map(document_of, passages)))):
        yield from _samples(parse, partial(_in_story, Story(passages[number])), "validation", number)
    articles, names = redocred.load(data / "redocred/train2.json")[-HELD_OUT_ARTICLES:], redocred.broad_relations(data)
    for number, parse in enumerate(default_analyser().analyse([article.raw() for article in articles])):
        yield from _samples(parse, _judge_of(articles[number], parse, names), "redocred", number)


def _in_story(story: Story, fact: Prediction) -> bool | None:
    return next((gold is not None for _, gold in story.judge([fact])), None)


def _judge_of(article: redocred.Article, parse: Parse, names: redocred.Names) -> Judge:
    gold, meant = article.gold_facts(names), article.matches([(0, parse)])
    gold |= {fact[::-1] for fact in gold if fact[1] in SYMMETRIC}
    checked = {name for name, _ in names.values()} - SELDOM_LABELLED

    def judge(fact: Prediction) -> bool | None:
        claims = ((h, fact.relation, t) for h in meant[fact.head.entity_id] for t in meant[fact.tail.entity_id])
        return not gold.isdisjoint(claims) if fact.relation in checked else None

    return judge


def _samples(parse: Parse, judge: Judge, source: str, document: int) -> list[Sample]:
    names = {entity.kb_id: entity.name for entity in parse.entities}

    def argument(mention: Mention) -> Argument:
        return Argument(mention.text, mention.start, mention.end, names[mention.entity], mention.entity, mention.type)

    found = ((arc, *each) for arc in arcs_of("", parse) for each in readings(arc, scores_in(arc.sentence)))
    surest = {}
    for arc, name, inverse, score in sorted(found, key=lambda each: each[-1].overall()):
        (head, tail), sentence = arc.arguments(inverse), arc.sentence
        if not builtin_relations()[name].accepts(head.type, tail.type) or score.statuses.likeliest not in STATED:
            continue
        if (is_right := judge(Prediction("", name, 1, argument(head), argument(tail), ""))) is not None:
            told = name, score.overall(), len(sentence.text), scores_in(sentence).rival(score)
            key = name, frozenset(arc.pair) if name in SYMMETRIC else (head.entity, tail.entity)
            surest[key] = Sample(*told, is_right, source, document, sentence.start)
    return list(surest.values())


def fitted(facts: Sequence[Sample]) -> Calibration:
    names = sorted({each.relation for each in facts})
    slope, per_length, per_rival, offset, *own = _regression(facts, names)
    offsets = dict(zip(names, own, strict=True))
    calibration, held = Calibration(slope, per_length, per_rival, offset, offsets), []
    for name in names:
        own_facts = [each for each in facts if each.relation == name and LABELLED[each.source] == 1]
        floor = offsets[name] - MAX_LOWERING
        while _falls_short(own_facts, calibration) and offsets[name] > floor:
            offsets[name] = round(offsets[name] - STEP, 3)
        held += [name] * _falls_short(own_facts, calibration)
    return msgspec.structs.replace(calibration, held=tuple(held))


def _regression(facts: Sequence[Sample], names: Sequence[str]) -> list[float]:
    """Logistic regression in which a true fact is labelled so with a known chance (Elkan and Noto, 2008)."""
    shared = [(log_odds(each.chance), doublings(each.length), each.rival, 1) for each in facts]
    rows = np.hstack([shared, [[each.relation == name for name in names] for each in facts]])
    penalties = np.array([0, 1, 1, 0, *[OWN_OFFSET**-2] * len(names)])
    places = [(each.source, each.document, each.sentence, each.relation) for each in facts]
    counts = Counter(places)
    shares = np.array([min(1, ALIKE / counts[place]) for place in places])
    is_right, labelled = np.array([each.is_right for each in facts]), np.array([LABELLED[e.source] for e in facts])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        true = expit((rows @ weights).clip(-20, 20))
        chances = labelled * true
        loss = penalties @ weights**2 / 2 - shares @ np.log(np.where(is_right, chances, 1 - chances))
        slopes = (1 - true) * np.where(is_right, -1, chances / (1 - chances))
        return loss, penalties * weights + rows.T @ (shares * slopes)

    return minimize(loss_and_gradient, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x.round(3).tolist()


def _believed(facts: Sequence[Sample], calibration: Calibration) -> list[Sample]:
    threshold = Config().min_confidence
    return [each for each in facts if calibration.confidence(*each[:4]) >= threshold]


def _falls_short(facts: Sequence[Sample], calibration: Calibration) -> bool:
    believed = _believed(facts, calibration)
    return len(believed) >= ENOUGH_FACTS and fmean(each.is_right for each in believed) < MIN_PRECISION


def cross_validated(facts: Sequence[Sample]) -> dict[str, dict[str, float]]:
    believed = []
    for fold in range(FOLDS):
        calibration = fitted([each for each in facts if each.document % FOLDS != fold])
        believed += _believed([each for each in facts if each.document % FOLDS == fold], calibration)
    by_source = {source: [each.is_right for each in believed if each.source == source] for source in LABELLED}
    return {source: {"right": sum(own), "precision": round(fmean(own), 3)} for source, own in by_source.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with news/, text/ and redocred/")
    facts = list(samples(parser.parse_args().data))
    calibration = fitted(facts)
    FILE.write_bytes(msgspec.json.format(msgspec.json.encode(calibration)) + b"\n")
    print(json.dumps({**cross_validated(facts), "held": calibration.held}))


if __name__ == "__main__":
    main()
