"""Fits the starter's calibration on labels/validation, and holds back the relations that are too often wrong there."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import msgspec
from bench.datasets import model_labelled
from bench.datasets.news import Judged, judged_facts
from sklearn.linear_model import LogisticRegression

from kbbuilder.config import Config
from kbbuilder.starter.calibration import FILE, Calibration, length_of, log_odds

OWN_OFFSET = 0.5
"""How far a relation's own offset is expected to stray, in log-odds. Few facts can move it little further."""
MIN_PRECISION = 0.8
ENOUGH_FACTS = 5
STEP, MAX_LOWERING = 0.25, 2.0
"""A relation that falls short has its offset lowered by these steps, and past that it is held."""


def fitted(judged: Sequence[Judged]) -> Calibration:
    names = sorted({each.prediction.relation for each in judged})
    rows = [
        [
            log_odds(prediction.confidence),
            length_of(prediction.sentence),
            *(OWN_OFFSET * (prediction.relation == name) for name in names),
        ]
        for prediction, _ in judged
    ]
    model = LogisticRegression().fit(rows, [each.gold is not None for each in judged])
    slope, per_length, *own = model.coef_[0].tolist()
    offsets = {name: round(OWN_OFFSET * offset, 3) for name, offset in zip(names, own, strict=True)}
    calibration, held = (
        Calibration(round(slope, 3), round(per_length, 3), round(float(model.intercept_[0]), 3), offsets),
        [],
    )
    for name in names:
        own_facts, floor = [each for each in judged if each.prediction.relation == name], offsets[name] - MAX_LOWERING
        while falls_short(own_facts, calibration) and offsets[name] > floor:
            offsets[name] = round(offsets[name] - STEP, 3)
        held += [name] * falls_short(own_facts, calibration)
    return msgspec.structs.replace(calibration, held=tuple(held))


def falls_short(judged: Sequence[Judged], calibration: Calibration) -> bool:
    threshold = Config().min_confidence
    believed = [
        gold
        for each, gold in judged
        if calibration.confidence(each.relation, each.confidence, each.sentence) >= threshold
    ]
    return len(believed) >= ENOUGH_FACTS and fmean(gold is not None for gold in believed) < MIN_PRECISION


def save(calibration: Calibration) -> None:
    FILE.write_bytes(msgspec.json.format(msgspec.json.encode(calibration)) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with news/ and text/")
    passages = model_labelled.split(parser.parse_args().data, "validation")
    save(Calibration())  # So that the confidences which come back are the network's own chances.
    save(calibration := fitted(judged_facts(passages)))
    print(f"Held below the threshold: {', '.join(calibration.held) or 'none'}")


if __name__ == "__main__":
    main()
