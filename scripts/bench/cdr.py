"""Measures entity types and a relation that are taught in words, on the abstracts of BioCreative V CDR.

The knowledge base holds the raw text of training abstracts, and is measured on abstracts that it never saw.

mentions: F1 of chemicals and diseases by overlapping spans, from a description and ten names of each type.
causes: F1 of the pairs of a chemical and a disease that it causes, from the same and one template.
review: the same after 200 answers to `review`, beside the template's figures.
tagged: F1 of exact spans from tagged abstracts, beside the F1 that `train` prints, for both models of entities.

causes and review also give two ratios of CPU time, with Neo4j's. `train_over_build` is the first training's over
that of building the training abstracts. `speed_after` is the rate of a last build, of new abstracts, over that one's.
"""

import argparse
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets.cdr import DESCRIPTIONS, Abstract, load
from few_shot.cdr import measure, teach_answers, teach_template
from few_shot.cpu_time import cpu_seconds
from few_shot.entity_types import Typed, declared, draw_names, learn_and_find, learn_from_tags, recognise_from_tags
from few_shot.teaching import DRAWS, means
from scoring import scores

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE

WARM_UP = 50
"""The first abstracts pay for loading the models, and do not count towards the usual rate of a build."""
LAST_BUILD = 100


class Session:
    """A knowledge base that is built from the training abstracts, with no built-in relations, and then taught."""

    def __init__(self, kb: KnowledgeBase, training: Sequence[Abstract]) -> None:
        self.kb, self._training = kb, training
        (kb.folder / CONFIG_FILE).write_text("builtin_relations = false", "utf-8")
        kb.start_server()
        first, rest = training[: min(WARM_UP, len(training) // 2)], training[min(WARM_UP, len(training) // 2) :]
        warming, building = self._build(first), self._build(rest)
        self._building, self._usual_rate = warming + building, _size(rest) / building
        self._trainings: list[float] = []

    def teach_template(self, draw: int) -> None:
        entities = entity_config(self._training, draw)
        self._trainings.append(cpu_seconds(self.kb, lambda: teach_template(self.kb, entities)))

    def times(self, new: Sequence[Abstract]) -> dict[str, float]:
        """Adds some of the new abstracts to the graph."""
        self.kb.extract()
        rate = _size(new[:LAST_BUILD]) / self._build(new[:LAST_BUILD])
        return {
            "build_seconds": round(self._building),
            "train_over_build": round(self._trainings[0] / self._building, 2),
            "speed_after": round(rate / self._usual_rate, 2),
        }

    def _build(self, abstracts: Sequence[Abstract]) -> float:
        documents = [each.document for each in abstracts]
        return cpu_seconds(self.kb, lambda: (self.kb.ingest_documents(documents), self.kb.extract()))


@contextmanager
def session_on(training: Sequence[Abstract]) -> Iterator[Session]:
    with TemporaryDirectory() as folder, KnowledgeBase(folder, workers=1) as kb:
        try:
            yield Session(kb, training)
        finally:
            kb.stop_server()


def _size(abstracts: Sequence[Abstract]) -> int:
    return sum(len(each.document.text) for each in abstracts)


def entity_config(training: Sequence[Abstract], draw: int) -> str:
    named = ((each.document.text[m.start : m.end], m.type) for each in training for m in each.mentions)
    return declared(DESCRIPTIONS, draw_names(named, draw))


def overlapping(some: Sequence[Typed], others: Sequence[Typed]) -> int:
    return sum(any(kind == o[2] and start < o[1] and o[0] < end for o in others) for start, end, kind in some)


def mention_scores(found: Mapping[str, Collection[Typed]], test: Sequence[Abstract]) -> dict[str, float]:
    pairs = [([*found[each.document.id]], [m[:3] for m in each.mentions]) for each in test]
    guessed, marked = (max(1, sum(map(len, side))) for side in zip(*pairs, strict=True))
    right, reached = (sum(overlapping(*pair[::step]) for pair in pairs) for step in (1, -1))
    exact = sum(len({*ours} & {*gold}) for ours, gold in pairs)
    return scores(right / guessed, reached / marked) | {"exact": round(2 * exact / (guessed + marked), 4)}


def mentions(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    documents = [[each.document for each in part] for part in (training, test)]
    return means(
        [mention_scores(learn_and_find(entity_config(training, draw), *documents), test) for draw in range(draws)]
    )


def tagged(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    """Nothing is drawn."""
    marked, new = [each.tagged for each in training], [each.document for each in test]
    runs = {
        "": learn_from_tags(declared(DESCRIPTIONS, {}), (), marked, new),
        "recogniser_": recognise_from_tags(marked, new),
    }
    figures: dict[str, object] = {}
    for model, (found, printed) in runs.items():
        figures[f"{model}score"] = mention_scores(found, test)["exact"]
        figures[f"{model}printed"] = printed and round(printed.f1, 4)
    return figures


def causes(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    runs = []
    with session_on(training) as session:
        for draw in range(draws):
            session.teach_template(draw)
            runs.append(measure(session.kb, test))
        return {**means(runs), **session.times(test)}


def review(training: Sequence[Abstract], test: Sequence[Abstract], draws: int) -> dict[str, object]:
    runs = []
    for draw in range(draws):
        with session_on(training) as session:
            session.teach_template(draw)
            before = {f"template_{name}": each for name, each in measure(session.kb, test).items()}
            teach_answers(session.kb, training)
            runs.append(measure(session.kb, test) | before | session.times(test))
    return means(runs)


METHODS = {"mentions": mentions, "tagged": tagged, "causes": causes, "review": review}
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
