"""Writes a corpus's gold relations as labelled sentences, with a row for every pair that the pipeline finds."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from few_shot.teaching import Span

from kbbuilder import KnowledgeBase
from kbbuilder.records import Arc, Document, arcs_of
from kbbuilder.runtime.models import Models


def candidates(kb: KnowledgeBase, documents: Sequence[Document]) -> Iterator[list[Arc]]:
    """The arcs of each document, unresolved mentions included."""
    for document, parse in zip(documents, Models(kb.folder).analyse(documents), strict=True):
        yield list(arcs_of(document.kb_id, parse, unresolved=True))


def spans(arc: Arc, inverse: bool) -> tuple[Span, Span]:
    head, tail = arc.arguments(inverse)
    return (head.start, head.end), (tail.start, tail.end)


def row(arc: Arc, inverse: bool, relation: str | None, holds: bool = True) -> dict[str, object]:
    head, tail = ([offset - arc.sentence.start for offset in span] for span in spans(arc, inverse))
    fields = {"head": head, "tail": tail, "relation": relation, "holds": holds, "document": arc.document}
    return {"sentence": arc.sentence.text, **fields}


def import_rows(kb: KnowledgeBase, rows: Iterable[dict[str, object]]) -> None:
    file = Path(kb.folder, "labels.jsonl")
    file.write_text("".join(json.dumps(each) + "\n" for each in rows), "utf-8")
    kb.import_file(file)
