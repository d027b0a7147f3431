"""Trains the starter GNN and writes its ONNX graph. Run it again whenever the starter's weights change.

Little labelled text is left that the starter did not learn from. So the network first learns the shapes of paths from
text that it did, and from made-up stories. It is then trained on half of the unseen text, and calibrated on the rest.
"""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

import torch
from bench.datasets import model_labelled, redocred
from gnn_training.export import export
from gnn_training.fitting import calibrate, fit
from gnn_training.lessons import Analyse, Lesson, from_articles, from_passages, from_stories
from gnn_training.network import Network
from gnn_training.stories import stories
from starter_training.public_sets import HELD_OUT_ARTICLES

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.extractors.starter_gnn.voting import WEIGHTS
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

SCATTERED_ARTICLES = 300
STORIES = 420
EPOCHS = 12


class Course(NamedTuple):
    seen: list[Lesson]
    stories: list[Lesson]
    unseen: tuple[list[Lesson], list[Lesson]]


def course(data: Path, analyse: Analyse) -> Course:
    names = redocred.broad_relations(data)
    articles = redocred.load(data / "redocred/train.json") + redocred.load(data / "redocred/train2.json")
    seen, unseen = articles[:-HELD_OUT_ARTICLES], articles[-HELD_OUT_ARTICLES:]
    trained, validation = (
        [each for each in model_labelled.split(data, name) if "news" in each.source] for name in ("train", "validation")
    )

    def half(first: int) -> list[Lesson]:
        return [
            *from_articles(unseen[first::2], names, analyse, scattered=False),
            *from_articles(unseen[first::2], names, analyse, scattered=True),
            *from_passages(validation[first::2], analyse),
        ]

    return Course(
        [
            *from_articles(seen, names, analyse, scattered=False),
            *from_articles(seen[-SCATTERED_ARTICLES:], names, analyse, scattered=True),
            *from_passages(trained[::4], analyse),
        ],
        list(from_stories(list(stories(STORIES, 0)), analyse)),
        (half(0), half(1)),
    )


def train(lessons: Course, seed: int, messages: bool, out: Path) -> Network:
    torch.manual_seed(seed)
    chance, (taught, held_out) = random.Random(seed), lessons.unseen
    network = fit(Network(messages), lessons.seen + lessons.stories, EPOCHS, 4e-3, 0.1, seed)
    reminders = chance.sample(lessons.seen, 300) + chance.sample(lessons.stories, 600)
    network = fit(network, 2 * taught + reminders, 2, 1e-3, 0, seed)
    calibrate(network, held_out + chance.sample(lessons.stories, 300))
    export(network, next(each.graph for each in lessons.stories if len(each.graph.rivals) > 1), out)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with redocred/, news/ and text/")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-messages", action="store_true", help="train the twin that benchmarks compare it with")
    options, settings = parser.parse_args(), TextSettings()
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    train(course(options.data, analyser.analyse), options.seed, not options.no_messages, options.out)


if __name__ == "__main__":
    main()
