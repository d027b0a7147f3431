"""Measures entity types and a relation that are taught in words, on the abstracts of BioCreative V CDR.

The knowledge base holds the raw text of training abstracts, and is measured on abstracts that it never saw.

mentions: F1 of chemicals and diseases by overlapping spans, from a description and ten names of each type.
causes: F1 of the pairs of a chemical and a disease that it causes, from the same and one template.
review: the same after 200 answers to `review`, beside the template's figures.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets.cdr import DESCRIPTIONS, Abstract, load
from few_shot.cdr import from_answers, from_template
from few_shot.entity_types import Typed, declared, draw_names, learn_and_find
from few_shot.teaching import DRAWS, means
from scoring import scores

from kbbuilder import KnowledgeBase


@contextmanager
def knowledge_base(abstracts: Sequence[Abstract]) -> Iterator[KnowledgeBase]:
    with TemporaryDirectory() as folder, KnowledgeBase(folder, workers=1) as kb:
        kb.ingest_documents(each.document for each in abstracts)
        yield kb


def entity_config(training: Sequence[Abstract], draw: int) -> str:
    named = ((each.document.text[m.start : m.end], m.type) for each in training for m in each.mentions)
    return declared(DESCRIPTIONS, draw_names(named, draw))


def overlapping(some: Sequence[Typed], others: Sequence[Typed]) -> int:
    return sum(any(kind == o[2] and start < o[1] and o[0] < end for o in others) for start, end, kind in some)


def mentions(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    runs = []
    for draw in range(draws):
        found = learn_and_find(
            entity_config(training, draw), *([each.document for each in part] for part in (training, test))
        )
        pairs = [([*found[each.document.id]], [m[:3] for m in each.mentions]) for each in test]
        guessed, marked = (max(1, sum(map(len, side))) for side in zip(*pairs, strict=True))
        right, reached = (sum(overlapping(*pair[::step]) for pair in pairs) for step in (1, -1))
        exact = sum(len({*ours} & {*gold}) for ours, gold in pairs)
        runs.append(scores(right / guessed, reached / marked) | {"exact": 2 * exact / (guessed + marked)})
    return means(runs)


def causes(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    with knowledge_base(training) as kb:
        return means([from_template(kb, entity_config(training, draw), test) for draw in range(draws)])


def review(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    runs = []
    for draw in range(draws):
        with knowledge_base(training) as kb:
            before = from_template(kb, entity_config(training, draw), test)
            runs.append(from_answers(kb, training, test) | {f"template_{name}": each for name, each in before.items()})
    return means(runs)


METHODS = {"mentions": mentions, "causes": causes, "review": review}
"""Each takes the abstracts to learn from, those to measure on, and how many times to draw the example names."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with dev.jsonl, or its parent")
    parser.add_argument("--method", choices=METHODS, default="mentions")
    parser.add_argument("--test", type=Path, default=Path("dev.jsonl"), help="a path, or a file's name in that folder")
    parser.add_argument("--train-size", type=int, help="learn from only the first so many abstracts")
    parser.add_argument("--test-size", type=int, help="measure on only the last so many")
    parser.add_argument("--draws", type=int, default=DRAWS)
    options = parser.parse_args()
    folder = options.data / "cdr" if (options.data / "cdr").is_dir() else options.data
    training = load(folder / "train.jsonl")[: options.train_size]
    test = load(options.test if options.test.is_file() else folder / options.test)[-(options.test_size or 0) :]
    figures = METHODS[options.method](training, test, options.draws)
    print(json.dumps({"method": options.method, **figures, "train": len(training), "test": len(test)}))


if __name__ == "__main__":
    main()
