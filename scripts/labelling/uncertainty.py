"""Chooses the passages to label next: those in which the starter is least sure of its facts, for their length."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from bench.datasets.model_labelled import Passage, checksum, documents
from starter_training.examples import default_analyser

from kbbuilder.records import Document, Sentence, digest

SOURCES = ("news/business.jsonl", "news/politics.jsonl", "text/web-and-abstracts.jsonl")
MAX_CHARS = 2500
_RUN = 10
"""A text that shares this many words in a row with a held-out one is not offered."""


def unsure_passages(data: Path, labelled: Collection[Passage], held_out: Collection[str], sample: int) -> list[Passage]:
    """A sample of the documents with no labels, the most doubtful first. `held_out` are the texts that are measured."""
    done, barred = {(each.source, each.id) for each in labelled}, {run for text in held_out for run in _runs(text)}
    rows = [(source, id, row["text"]) for source in SOURCES for id, row in documents(data, source).items()]
    rows = [row for row in rows if row[:2] not in done and len(row[2]) < MAX_CHARS and barred.isdisjoint(_runs(row[2]))]
    rows = sorted(rows, key=digest)[:sample]
    read = default_analyser().sentences([Document.of_text(text) for _, _, text in rows])
    ranked = sorted(zip(rows, read, strict=True), key=lambda each: -_doubt(each[1]))
    return [
        Passage(f"u{digest(source, id, length=6)}", source, id, checksum(text), [(s.start, s.end) for s in sentences])
        for (source, id, text), sentences in ranked
        if sentences
    ]


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = text.lower().split()
    return (tuple(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))


def _doubt(sentences: Sequence[Sentence]) -> float:
    """A relation counts once in a sentence, so that a list does not outweigh all else."""
    doubts: dict[tuple[int, str], float] = {}
    for sentence in sentences:
        for score in sentence.scores:
            key = sentence.start, score.relation
            doubts[key] = max(doubts.get(key, 0), score.chance * (1 - score.chance))
    return sum(doubts.values()) / (60 + sum(len(sentence.words) for sentence in sentences))
