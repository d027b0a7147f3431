"""Measures the years of facts on HyperRED (Chia et al., 2022), from raw text at the default settings.

A gold fact is found when a prediction has its relation and both mentions overlap. Of the years on those, the score is
the share that we give rightly, as the same one of `valid_from` and `valid_to`. `wrong` is the share for which we give
another year there.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from datasets.implications import SYMMETRIC
from datasets.redocred import broad_relations

import kbbuilder
from kbbuilder.records import Document
from kbbuilder.records.results import Argument, Prediction

ENDS = ("valid_from", "valid_to")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")

Relations = Mapping[str, tuple[str, bool]]


def outcomes(row: dict[str, Any], found: Sequence[Prediction], relations: Relations) -> Iterator[tuple[str, str]]:
    """The relation and the outcome for each year on a gold fact that was found."""

    def is_at(argument: Argument, span: list[int]) -> bool:
        return argument.start < span[1] and span[0] < argument.end

    for fact in _judged(row, relations):
        relation, is_swapped = relations[fact["property"]]
        ways = [(fact["head"], fact["tail"])[:: -1 if is_swapped else 1]]
        ways += [ways[0][::-1]] * (relation in SYMMETRIC)
        own = [
            each
            for each in found
            if each.relation == relation and any(is_at(each.head, one) and is_at(each.tail, two) for one, two in ways)
        ]
        best = max(own, key=lambda each: each.confidence, default=None)
        for end in ENDS if best else ():
            if years := end in fact and _YEAR.findall(row["text"][slice(*fact[end])]):
                given = getattr(best, end)
                yield relation, "none" if not given else "right" if given[:4] in years else "wrong"


def _judged(row: dict[str, Any], relations: Relations) -> list[dict[str, Any]]:
    return [fact for fact in row["facts"] if fact["property"] in relations and any(end in fact for end in ENDS)]


def measure(rows: Sequence[dict[str, Any]], relations: Relations) -> dict[str, object]:
    rows = [row for row in rows if _judged(row, relations)]
    predictions = defaultdict(list)
    documents = [Document.of_record("hyperred", row["id"], row["text"]) for row in rows]
    with TemporaryDirectory() as folder:
        for each in kbbuilder.KnowledgeBase(folder).predict_documents(documents, on_refusal=print):
            if not each.inferred:
                predictions[each.document].append(each)
    by_relation: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for relation, outcome in outcomes(row, predictions[row["id"]], relations):
            by_relation[relation][outcome] += 1
    total = sum(by_relation.values(), Counter[str]())
    right, wrong = (round(total[outcome] / max(1, total.total()), 4) for outcome in ("right", "wrong"))
    return {"score": right, "wrong": wrong, "years": total.total(), "relations": dict(sorted(by_relation.items()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with hyperred/ and relation-map.json")
    parser.add_argument("--test", type=Path, default=Path("dev.jsonl"), help="a path, or a file's name in hyperred/")
    options = parser.parse_args()
    data = options.data if (options.data / "hyperred").is_dir() else options.data.resolve().parent
    file = options.test if options.test.is_file() else data / "hyperred" / options.test
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    print(json.dumps(measure(rows, broad_relations(data))))


if __name__ == "__main__":
    main()
