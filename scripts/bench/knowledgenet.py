"""Measures text F1 on KnowledgeNet, from each passage's text alone.

default: the starter model, with nothing from the user.
template: one or two sentence templates a relation, and the training folds as unlabelled text.
bootstrap: ten random examples a relation instead; precision at recall 0.25, beside exact-match bootstrapping.
combined: the training folds' labels, templates and examples together, beside the best extractor alone.
review: 200 answers in the review queue's order, with no starter model, beside 200 in random order.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from datasets.knowledgenet import MEASURED_FOLD, Fact, Passage, at, best, curve, load
from few_shot import knowledgenet as few_shot
from labelled.knowledgenet import combined
from labelled.review import review

import kbbuilder
from kbbuilder.config import Config


def by_document(predictions: Iterable[Any]) -> dict[str, list[Fact]]:
    facts = defaultdict(list)
    for each in predictions:
        spans = (each.head.start, each.head.end), (each.tail.start, each.tail.end)
        facts[each.document].append(Fact(each.relation, *spans, each.confidence))
    return facts


def measure(folder: Path, passages: Sequence[Passage]) -> dict[str, float]:
    """The scores of the knowledge base in `folder`: on resolved facts at the default threshold, and at best.

    The best is the published measure: it picks its threshold on these passages, and counts unresolved pronouns.
    """
    documents = [passage.document for passage in passages]
    predictions = list(kbbuilder.KnowledgeBase(folder).predict_documents(documents, 0.0, on_refusal=print))
    results = curve(passages, by_document(predictions))
    resolved = curve(passages, by_document(each for each in predictions if each.head.entity and each.tail.entity))
    shipped, top = at(resolved, Config().min_confidence), best(results)
    figures = {
        "score": shipped.f1,
        "precision": shipped.precision,
        "recall": shipped.recall,
        "best_f1": top.f1,
        "best_threshold": top.threshold,
        "best_resolved_f1": best(resolved).f1,
    }
    return {name: round(figure, 4) for name, figure in figures.items()}


def default(data: Path, passages: Sequence[Passage]) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        return measure(Path(folder), passages)


METHODS = {
    "default": default,
    "template": few_shot.template,
    "bootstrap": few_shot.bootstrap,
    "combined": combined,
    "review": review,
}
"""Each takes the data's folder and the passages to measure on."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with the folds, or its parent")
    parser.add_argument("--method", choices=METHODS, default="default")
    parser.add_argument("--test", type=Path, default=Path(MEASURED_FOLD), help="a path, or a name in that folder")
    options = parser.parse_args()
    data = options.data / "knowledgenet" if (options.data / "knowledgenet").is_dir() else options.data
    passages = load(options.test if options.test.is_file() else data / options.test)
    print(json.dumps({"method": options.method, **METHODS[options.method](data, passages)}))


if __name__ == "__main__":
    main()
