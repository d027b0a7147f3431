"""Reads the labels and entity decisions that another knowledge base exported."""

import re
from collections.abc import Iterator

import msgspec

from kbbuilder.errors import InputError
from kbbuilder.records.exported_lines import WORK_TAG, DecisionLine, LabelLine
from kbbuilder.records.review import are_spans
from kbbuilder.sources.characters import lines_of

_TAG = re.compile(rf'"{WORK_TAG}"\s*:\s*"')
_ID = re.compile("[0-9a-f]{20,64}")


def is_work(text: str) -> bool:
    """Also if it was laid out anew, so that it is refused and not read as a table of labels."""
    return bool(_TAG.search(text))


def work_lines(text: str) -> Iterator[LabelLine | DecisionLine]:
    decoder: msgspec.json.Decoder[LabelLine | DecisionLine] = msgspec.json.Decoder(LabelLine | DecisionLine)
    for number, written in enumerate(lines_of(text), 1):
        if written.strip():
            try:
                line = decoder.decode(written)
            except msgspec.MsgspecError as error:
                raise InputError(f"line {number}: it is not an exported label or decision: {error}") from error
            if fault := _fault(line):
                raise InputError(f"line {number}: {fault}")
            yield line


def _fault(line: LabelLine | DecisionLine) -> str | None:
    if isinstance(line, LabelLine):
        return None if are_spans(line.sentence, line.head, line.tail) else "its head or tail is outside its sentence"
    ids = [line.kb_id, line.entity, *line.documents, *([] if line.kind in ("rename", "retype") else [line.into or ""])]
    if not all(map(_ID.fullmatch, ids)):
        return f"an id of this {line.kind} is missing or damaged"
    if line.kind == "retype" and not (line.type or "").strip():
        return "it gives no type"
    return "it renames to nothing" if line.kind == "rename" and not (line.name or "").strip() else None
