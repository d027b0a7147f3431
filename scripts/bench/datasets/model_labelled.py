"""The project's own model-labelled passages. labels/ holds their ids and offsets, and the data folder their text."""

import csv
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

LABELS = Path(__file__).resolve().parents[3] / "labels"
STATED = ("asserted", "former")
STATUSES = (*STATED, "planned", "denied", "supposed", "asked", "maybe")
QUALIFIERS = ("from", "to", "amount", "share", "title")

Span = tuple[int, int]


class Entity(msgspec.Struct, omit_defaults=True):
    type: str
    fine_type: str = ""
    names: list[Span] = []
    """For a date, a role or a class noun, its words."""
    adjectives: list[Span] = []
    references: list[Span] = []

    @property
    def mentions(self) -> list[Span]:
        return sorted([*self.names, *self.adjectives, *self.references])


class Fact(msgspec.Struct, omit_defaults=True):
    sentences: list[int]
    head: int
    relation: str
    tail: int
    status: str = "asserted"
    qualifiers: dict[str, Span] = {}


class Passage(msgspec.Struct, omit_defaults=True):
    """Offsets count code points in the whole document's `text`, which is never saved with the labels."""

    key: str
    source: str
    id: str
    sha256: str
    sentences: list[Span]
    entities: list[Entity] = []
    facts: list[Fact] = []
    text: str = ""
    date: str = ""
    title: str = ""


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def documents(data: Path, source: str) -> dict[str, dict[str, str]]:
    """The records of a file or folder below the data folder, by id."""
    path = data / source
    if path.is_dir():
        return {file.name: {"text": file.read_text(encoding="utf-8")} for file in sorted(path.iterdir())}
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".csv":
            return {row["url"]: row for row in csv.DictReader(file)}
        return {row["id"]: row for row in map(json.loads, file)}


def load(data: Path, *files: Path) -> list[Passage]:
    passages = [passage for file in files for passage in msgspec.json.Decoder(Passage).decode_lines(file.read_bytes())]
    for passage in passages:
        record = documents(data, passage.source)[passage.id]
        if checksum(record["text"]) != passage.sha256:
            raise ValueError(f"{passage.source}: the text of {passage.id} is not the one that was labelled")
        passage.text, passage.date, passage.title = record["text"], record.get("date", ""), record.get("title", "")
    return passages


def split(data: Path, name: str) -> list[Passage]:
    """`train`, `validation` or `test`."""
    return load(data, *sorted((LABELS / name).glob("*.jsonl")))


def save(passages: Iterable[Passage], file: Path) -> None:
    bare = [msgspec.structs.replace(passage, text="", date="", title="") for passage in passages]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(msgspec.json.Encoder().encode_lines(bare))
