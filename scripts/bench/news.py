"""Measures the facts of whole news stories, from raw text at the default settings, against model-made labels."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from datasets import model_labelled
from datasets.model_labelled import Passage
from datasets.news import Story, calibration_error, judged_facts
from scoring import scores

from kbbuilder.config import Config


def measure(passages: Sequence[Passage]) -> dict[str, object]:
    stories = {passage.key: Story(passage) for passage in passages}
    judged, threshold = judged_facts(passages), Config().min_confidence
    stated = [fact[1] for story in stories.values() for fact in story.stated]

    def of(relations: set[str]) -> dict[str, float]:
        own = [
            each for each in judged if each.prediction.relation in relations and each.prediction.confidence >= threshold
        ]
        right, wanted = (
            [(each.prediction.document, each.gold) for each in own if each.gold],
            sum(map(relations.__contains__, stated)),
        )
        return {
            **scores(len(right) / max(1, len(own)), len({*right}) / max(1, wanted)),
            "predicted": len(own),
            "gold": wanted,
        }

    relations = {*stated, *(each.prediction.relation for each in judged)}
    by_relation = {name: own for name in sorted(relations) if (own := of({name}))["predicted"] or own["gold"]}
    error = round(calibration_error(judged), 4)
    return {**of(relations), "calibration_error": error, "relations": by_relation}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with news/")
    parser.add_argument("--test", type=Path, default=model_labelled.LABELS / "test", help="labels: a file or a folder")
    options = parser.parse_args()
    files = sorted(options.test.glob("*.jsonl")) if options.test.is_dir() else [options.test]
    print(json.dumps(measure(model_labelled.load(options.data, *files))))


if __name__ == "__main__":
    main()
