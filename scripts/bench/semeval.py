"""Measures the official macro F1 on SemEval-2010 Task 8.

linear: the supervised extractor, trained on the training file.
encoder: the encoder, likewise. Neither reads the graph: the sentences share no entities.
A sentence's answer is its most confident label, or Other if none reaches `LEAST`.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets.semeval import MEASURED_FILE, TRAINING_FILE, Answer, answer, load, macro_f1, question

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE, Config
from kbbuilder.records import LabelledSentence
from kbbuilder.records.results import Prediction

LEAST = 0.2
"""Chosen for the linear model, on a fifth of the training file."""
METHODS = {"linear": "supervised", "encoder": "encoder"}


def measure(extractor: str, seed: int, data: Path, sentences: list[LabelledSentence]) -> dict[str, float]:
    relations = sorted({each.relation for each in load(data / TRAINING_FILE) if each.relation})
    # The data counts a relation that is only possible, as in "can cause".
    tables = "".join(f'[relations."{name}"]\nhypothetical = true\n' for name in relations)
    with TemporaryDirectory() as folder, KnowledgeBase(folder) as kb:
        Path(folder, CONFIG_FILE).write_text(f"builtin_relations = false\n[training]\nseed = {seed}\n{tables}", "utf-8")
        kb.import_file(data / TRAINING_FILE)
        if not (report := kb.train(extractors=[extractor])).ok:
            raise SystemExit(f"training failed: {report}")
        questions = [question(number, sentence) for number, sentence in enumerate(sentences)]
        found = sorted(kb.predict_documents(questions, LEAST, on_refusal=print), key=lambda each: each.confidence)
    best = {int(each.document): each for each in found if _is_about(each, sentences[int(each.document)])}

    def score(threshold: float) -> float:
        answers = [_answer(best.get(number), threshold) for number in range(len(sentences))]
        return round(macro_f1([answer(each) for each in sentences], answers), 4)

    return {"score": score(LEAST), "shipped_f1": score(Config().min_confidence)}


def _is_about(prediction: Prediction, sentence: LabelledSentence) -> bool:
    found = sorted((each.start, each.end) for each in (prediction.head, prediction.tail))
    marked = sorted((sentence.head, sentence.tail))
    return all(one[0] < other[1] and other[0] < one[1] for one, other in zip(found, marked, strict=True))


def _answer(prediction: Prediction | None, threshold: float) -> Answer:
    if prediction is None or prediction.confidence < threshold:
        return None
    return prediction.relation, prediction.tail.start < prediction.head.start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help=f"the folder with {TRAINING_FILE}, or its parent")
    parser.add_argument("--method", choices=METHODS, default="linear")
    parser.add_argument("--test", type=Path, default=Path(MEASURED_FILE), help="a path, or a name in that folder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    data = options.data / "semeval" if (options.data / "semeval").is_dir() else options.data
    sentences = load(options.test if options.test.is_file() else data / options.test)
    figures = measure(METHODS[options.method], options.seed, data, sentences)
    print(json.dumps({"method": options.method, **figures}))


if __name__ == "__main__":
    main()
