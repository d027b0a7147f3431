"""Fine-tunes the starter's encoder and writes it into the package. Run train_starter.py first.

It learns from the linear model's labelled examples. Where nobody checked a relation, it is drawn weakly towards that
model's score. A tenth of the KnowledgeNet passages is kept back: how the two are blended was chosen on it.
"""

import argparse
import logging
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from bench.datasets import knowledgenet, redocred
from train_starter import (
    LABELS,
    Analyse,
    Example,
    allowed,
    contrasts,
    from_knowledgenet,
    from_redocred,
    from_unlabelled,
)

from kbbuilder.config import ServerSettings, TextSettings, TrainingSettings
from kbbuilder.extractors.encoder.fitting import Drill, fit
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.starter.extractor import SHIPPED, WEIGHTS, candidate_finder
from kbbuilder.records import digest
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

EPOCHS = 6
IMPORTANCE = {"checked": 1.0, "redocred": 0.5, "redocred negative": 0.2, "contrast": 0.5}
UNCHECKED = 0.06


def is_kept_back(passage: knowledgenet.Passage) -> bool:
    return int(digest(passage.document.text), 16) % 10 == 0


def drills(examples: Iterable[Example], linear: LinearModel, chance: float, gate: float) -> Iterator[Drill]:
    """Of the sentences in which the linear model gives some pair a score of `gate`."""
    for sentence, group in groupby(examples, key=lambda example: example.candidate.sentence):
        own = list(group)
        fitting = np.array([[name in allowed(each.candidate) for name in LABELS] for each in own])
        targets = (linear.score([each.candidate.features for each in own]) * fitting).astype(np.float32)
        if targets.max() < gate:
            continue
        weights = (UNCHECKED * fitting).astype(np.float32)
        for row, example in enumerate(own):
            for name, (holds, source) in example.answers.items():
                if source in IMPORTANCE:
                    targets[row, LABELS.index(name)], weights[row, LABELS.index(name)] = holds, IMPORTANCE[source]
        yield Drill(sentence, [each.candidate.pair for each in own], targets, weights, chance)


def all_drills(data: Path, analyse: Analyse) -> list[Drill]:
    finder, linear = candidate_finder(LABELS, analyse), LinearModel.load(Path(str(WEIGHTS)))
    passages = knowledgenet.load(*(data / "knowledgenet" / name for name in knowledgenet.TRAINING_FOLDS))
    articles = redocred.load(data / "redocred" / "train.json")
    return [
        *drills(
            from_knowledgenet([each for each in passages if not is_kept_back(each)], analyse, finder), linear, 1, 0
        ),
        *drills(from_redocred(articles, analyse, finder), linear, 0.4, 0.02),
        *drills(from_unlabelled(contrasts(), analyse, finder, "contrast"), linear, 0.7, 0),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with knowledgenet/ and redocred/")
    parser.add_argument("--out", type=Path, default=Path(str(SHIPPED)))
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = TextSettings()
    analyse = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings())).analyse
    fit(TrainingSettings().encoder_model, all_drills(options.data, analyse), LABELS, EPOCHS, 0, options.out)


if __name__ == "__main__":
    main()
