"""Fits the starter's calibration on labels/validation, and holds back the relations that are too often wrong there."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
from bench.datasets import model_labelled
from bench.datasets.model_labelled import Passage
from bench.datasets.news import document_of, judged_facts
from sklearn.linear_model import LogisticRegression

from kbbuilder.config import Config, ServerSettings, TextSettings
from kbbuilder.extractors.starter import readings
from kbbuilder.records import arcs_of
from kbbuilder.records.statements import scores_in
from kbbuilder.server import spacy_pipeline
from kbbuilder.starter.calibration import FILE, Calibration, doublings, log_odds
from kbbuilder.text import Analyser

OWN_OFFSET = 0.5
"""How far a relation's own offset is expected to stray, in log-odds. Few facts can move it little further."""
MIN_PRECISION = 0.8
ENOUGH_FACTS = 5
STEP, MAX_LOWERING = 0.25, 2.0
"""A relation that falls short has its offset lowered by these steps, and past that it is held."""


class Sample(NamedTuple):
    """A fact that the network found, with what `Calibration.confidence` is told of it."""

    relation: str
    chance: float
    length: int
    rival: float
    is_right: bool


def samples(passages: Sequence[Passage]) -> list[Sample]:
    """The shipped calibration must be a neutral one, so that a fact's confidence is the network's own chance."""
    settings = TextSettings()
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    rivals: dict[tuple[str, str, frozenset[int]], float] = defaultdict(float)
    for passage, parse in zip(passages, analyser.analyse(list(map(document_of, passages))), strict=True):
        for arc in arcs_of(passage.key, parse):
            scores = scores_in(arc.sentence)
            for name, _, score in sorted(readings(arc, scores), key=lambda each: each[2].chance):
                rivals[passage.key, name, frozenset((arc.head.start, arc.tail.start))] = scores.rival(score)
    return [
        Sample(
            each.relation,
            each.confidence,
            len(each.sentence),
            rivals[each.document, each.relation, frozenset((each.head.start, each.tail.start))],
            gold is not None,
        )
        for each, gold in judged_facts(passages)
    ]


def fitted(facts: Sequence[Sample]) -> Calibration:
    names = sorted({each.relation for each in facts})
    rows = [
        [log_odds(chance), doublings(length), rival, *(OWN_OFFSET * (relation == name) for name in names)]
        for relation, chance, length, rival, _ in facts
    ]
    model = LogisticRegression().fit(rows, [each.is_right for each in facts])
    slope, per_length, per_rival, *own = (round(each, 3) for each in model.coef_[0].tolist())
    offsets = {name: round(OWN_OFFSET * offset, 3) for name, offset in zip(names, own, strict=True)}
    calibration, held = Calibration(slope, per_length, per_rival, round(float(model.intercept_[0]), 3), offsets), []
    for name in names:
        own_facts, floor = [each for each in facts if each.relation == name], offsets[name] - MAX_LOWERING
        while falls_short(own_facts, calibration) and offsets[name] > floor:
            offsets[name] = round(offsets[name] - STEP, 3)
        held += [name] * falls_short(own_facts, calibration)
    return msgspec.structs.replace(calibration, held=tuple(held))


def falls_short(facts: Sequence[Sample], calibration: Calibration) -> bool:
    threshold = Config().min_confidence
    believed = [each.is_right for each in facts if calibration.confidence(*each[:-1]) >= threshold]
    return len(believed) >= ENOUGH_FACTS and fmean(believed) < MIN_PRECISION


def save(calibration: Calibration) -> None:
    FILE.write_bytes(msgspec.json.format(msgspec.json.encode(calibration)) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with news/ and text/")
    passages = model_labelled.split(parser.parse_args().data, "validation")
    save(Calibration())
    save(calibration := fitted(samples(passages)))
    print(f"Held below the threshold: {', '.join(calibration.held) or 'none'}")


if __name__ == "__main__":
    main()
