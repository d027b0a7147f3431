"""Measures entity types that are taught in words, on CrossNER: F1 of exact spans, as the mean of its five fields.

The tagger learns from the raw text of a field's training sentences, and is measured on sentences that it never saw.

described: from a description of each type.
examples: from that and ten names of each type.
"""

import argparse
import json
from pathlib import Path

from datasets.crossner import FIELDS, descriptions, load
from few_shot.entity_types import declared, draw_names, learn_and_find
from few_shot.teaching import DRAWS, means
from scoring import scores


def measure(folder: Path, field: str, options: argparse.Namespace) -> dict[str, object]:
    training = load(folder / f"{field}-train.jsonl")
    test = load(folder / f"{field}-{options.test}.jsonl")[: options.test_size]
    documents = [[each.document for each in part] for part in (training, test)]
    named = [(each.document.text[start:end], kind) for each in training for start, end, kind in each.mentions]
    draws = [draw_names(named, draw) for draw in range(options.draws)] if options.method == "examples" else [{}]
    runs = []
    for names in draws:
        found = learn_and_find(declared(descriptions(field), names), *documents)
        right = sum(len(found[each.document.id].intersection(each.mentions)) for each in test)
        guessed, marked = sum(map(len, found.values())), sum(len(each.mentions) for each in test)
        runs.append(scores(right / max(1, guessed), right / marked))
    return means(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with ai-dev.jsonl, or its parent")
    parser.add_argument("--method", choices=("described", "examples"), default="described")
    parser.add_argument("--test", default="dev", help="how the names of the files to measure on end: FIELD-dev.jsonl")
    parser.add_argument("--test-size", type=int, help="measure on only the first so many sentences of each field")
    parser.add_argument("--draws", type=int, default=DRAWS)
    options = parser.parse_args()
    folder = options.data / "crossner" if (options.data / "crossner").is_dir() else options.data
    fields = {field: measure(folder, field, options) for field in FIELDS}
    mean = {key: round(sum(own[key] for own in fields.values()) / len(fields), 4) for key in scores(0, 0)}
    print(json.dumps({"method": options.method, **mean, "fields": {f: own["score"] for f, own in fields.items()}}))


if __name__ == "__main__":
    main()
