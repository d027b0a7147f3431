"""A knowledge base that has unlabelled documents and no built-in relations, and is taught from its config alone."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE
from kbbuilder.extractors.methods import SLOW
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.records import Document

DRAWS = 5
EXAMPLES = 10

Span = tuple[int, int]
Found = dict[str, list[tuple[str, Span, Span, float]]]
"""By document id: a relation, its head and tail, and the confidence."""


@dataclass(frozen=True)
class Marked:
    document: Document
    head: Span
    tail: Span

    @property
    def can_be_written(self) -> bool:
        first, second = sorted((self.head, self.tail))
        return first[1] <= second[0] and not {"{", "}"} & {*self.document.text}

    def __str__(self) -> str:
        text = self.document.text
        for (start, end), slot in sorted(((self.head, "head"), (self.tail, "tail")), reverse=True):
            text = f"{text[:start]}{{{slot}:{text[start:end]}}}{text[end:]}"
        return text


class Pupil:
    def __init__(self, kb: KnowledgeBase, concepts: bool) -> None:
        self._kb, self._concepts = kb, concepts

    def declare(self, relations: Mapping[str, Mapping[str, object]]) -> None:
        lines = ["builtin_relations = false", f"text.concepts = {json.dumps(self._concepts)}"]
        for name, settings in relations.items():
            lines += [
                f"relations.{name}.{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()
            ]
        (self._kb.folder / CONFIG_FILE).write_text("\n".join(lines), "utf-8")

    def learn_and_read(self, relations: Mapping[str, Mapping[str, object]], documents: Sequence[Document]) -> Found:
        self.declare(relations)
        if not (report := self._kb.train(extractors=LEARNERS.keys() - SLOW)).ok:
            raise SystemExit(f"training failed: {report}")
        found: Found = defaultdict(list)
        for each in self._kb.predict_documents(
            documents, min_confidence=0.0, on_refusal=partial(print, file=sys.stderr)
        ):
            spans = (each.head.start, each.head.end), (each.tail.start, each.tail.end)
            found[each.document].append((each.relation, *spans, each.confidence))
        return found


@contextmanager
def pupil_with(documents: Sequence[Document], *, concepts: bool = False) -> Iterator[Pupil]:
    with TemporaryDirectory() as folder, KnowledgeBase(folder) as kb:
        pupil = Pupil(kb, concepts)
        pupil.declare({})
        kb.ingest_documents(documents)
        yield pupil


def means(runs: Sequence[Mapping[str, float]]) -> dict[str, object]:
    figures = {name: round(sum(run[name] for run in runs) / len(runs), 4) for name in runs[0]}
    return {**figures, "draws": [round(run["score"], 4) for run in runs]} if len(runs) > 1 else {**figures}
