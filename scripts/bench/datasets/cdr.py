"""BioCreative V CDR: abstracts with their chemicals and diseases, and which causes which."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from kbbuilder.records import Document, Tag, digest

DESCRIPTIONS = {"CHEMICAL": "a drug or other chemical", "DISEASE": "a disease, symptom or side effect"}


class Term(NamedTuple):
    start: int
    end: int
    type: str
    mesh: str
    """Its MeSH id, several joined by "|", or "-1" for none."""


@dataclass(frozen=True)
class Abstract:
    document: Document
    mentions: tuple[Term, ...]
    causes: frozenset[tuple[str, str]]
    """The MeSH ids of a chemical and of a disease that it causes."""

    @property
    def tagged(self) -> Document:
        """With its mentions as tags. Of two that overlap, the first is kept."""
        tags: list[Tag] = []
        for start, end, kind, _ in sorted(self.mentions):
            if not tags or tags[-1].end <= start:
                tags.append(Tag(start, end, f"U-{kind}"))
        return replace(self.document, tags=tuple(tags), fully_tagged=True)


def load(path: Path) -> list[Abstract]:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    return [
        Abstract(
            Document(digest(row["id"]), row["id"], "cdr", row["text"]),
            tuple(Term(start, end, kind.upper(), mesh) for start, end, kind, mesh in row["mentions"]),
            frozenset(map(tuple, row["causes"])),
        )
        for row in rows
    ]
