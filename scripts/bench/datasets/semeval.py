"""SemEval-2010 Task 8 (Hendrickx et al., 2010; CC BY 3.0): its sentences, and its official score.

The score is F1 averaged over the nine relations, without Other. A prediction must have the right direction.
"""

from collections.abc import Sequence
from pathlib import Path

from kbbuilder.records import Document, LabelledSentence, Tag, digest
from kbbuilder.sources import read_labelled

TRAINING_FILE = "TRAIN_FILE.TXT"
MEASURED_FILE = "TEST_FILE_FULL.TXT"

Answer = tuple[str, bool] | None
"""A relation and whether its head is the sentence's second argument, or None for Other."""


def load(file: Path) -> list[LabelledSentence]:
    return list(read_labelled(file))


def question(number: int, sentence: LabelledSentence) -> Document:
    """The sentence with its two arguments marked in reading order, which gives nothing of its label away."""
    tags = tuple(Tag(*span, "U-") for span in sorted((sentence.head, sentence.tail)))
    return Document(digest("semeval", number), str(number), "semeval", sentence.text, tags=tags)


def answer(sentence: LabelledSentence) -> Answer:
    return (sentence.relation, sentence.tail < sentence.head) if sentence.relation else None


def macro_f1(gold: Sequence[Answer], predicted: Sequence[Answer]) -> float:
    scores = []
    for relation in sorted({each[0] for each in gold if each}):
        right = sum(one == other and one[0] == relation for one, other in zip(gold, predicted, strict=True) if one)
        said = sum(each[0] == relation for each in (*gold, *predicted) if each)
        scores.append(2 * right / said)
    return sum(scores) / len(scores)
