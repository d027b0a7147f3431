"""Measures nine relations between companies on CORE (Borchert et al., 2023), from raw text at the default settings.

Only each passage's marked pair is judged. A resolved fact is about it when each mention overlaps the span or resolves
to the name there. Ownership and a stake are not wrong beside each other.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from datasets.implications import SYMMETRIC
from scoring import scores

import kbbuilder
from kbbuilder.records import Document
from kbbuilder.records.results import Argument, Prediction
from kbbuilder.text import name_keys

RELATIONS = {
    "owned_by", "has_stake_in", "made_by", "supplies", "partners_with", "competes_with", "merged_with", "listed_on",
    "regulated_by",
}  # fmt: skip
_BESIDE = {"owned_by": "has_stake_in", "has_stake_in": "owned_by"}


def claims(row: dict[str, Any], predictions: Sequence[Prediction]) -> set[tuple[str, bool]]:
    """The relations given to the marked pair, each with whether it reads from the marked head."""

    def is_at(argument: Argument, span: list[int]) -> bool:
        names = name_keys(row["text"][slice(*span)])
        return (argument.start < span[1] and span[0] < argument.end) or not names.isdisjoint(name_keys(argument.entity))

    return {
        (each.relation, forwards or each.relation in SYMMETRIC)
        for each in predictions
        for forwards, head, tail in ((True, row["head"], row["tail"]), (False, row["tail"], row["head"]))
        if each.relation in RELATIONS and is_at(each.head, head) and is_at(each.tail, tail)
    }


def measure(rows: Sequence[dict[str, Any]]) -> dict[str, object]:
    predictions = defaultdict(list)
    documents = [Document.of_record("core", row["id"], row["text"]) for row in rows]
    with TemporaryDirectory() as folder:
        for each in kbbuilder.KnowledgeBase(folder).predict_documents(documents, on_refusal=print):
            if each.head.entity and each.tail.entity and not each.inferred:
                predictions[each.document].append(each)
    right, predicted, wanted = (
        Counter[str](),
        Counter[str](),
        Counter(row["relation"] for row in rows if row["relation"]),
    )
    for row in rows:
        given = claims(row, predictions[row["id"]]) - {(_BESIDE.get(row["relation"]), False)}
        predicted.update(relation for relation, _ in given)
        right[row["relation"]] += (row["relation"], True) in given
    by_relation = {
        name: scores(right[name] / max(1, predicted[name]), right[name] / wanted[name]) for name in sorted(wanted)
    }
    return {
        **scores(right.total() / max(1, predicted.total()), right.total() / wanted.total()),
        "relations": by_relation,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with dev.jsonl, or its parent")
    parser.add_argument("--test", type=Path, default=Path("dev.jsonl"), help="a path, or a file's name in that folder")
    options = parser.parse_args()
    folder = options.data / "core" if (options.data / "core").is_dir() else options.data
    file = options.test if options.test.is_file() else folder / options.test
    print(json.dumps(measure([json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()])))


if __name__ == "__main__":
    main()
