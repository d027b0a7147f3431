"""CrossNER: sentences from five fields of Wikipedia, each with entity types of its own.

The descriptions only spell out the types' names. "misc" describes nothing, so it is not declared, and its mentions
count as missed.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from kbbuilder.records import Document, digest

_EVERYWHERE = {
    "person": "a person",
    "organisation": "an organisation",
    "location": "a city, region or other place",
    "country": "a country",
}
FIELDS = {
    "ai": {
        "algorithm": "an algorithm or model",
        "task": "a task that computers are set",
        "product": "a software product or system",
        "researcher": "a researcher",
        "field": "a field of research",
        "university": "a university",
        "metrics": "an evaluation metric",
        "programlang": "a programming language",
        "conference": "a conference or journal",
    },
    "literature": {
        "writer": "a writer",
        "book": "a book",
        "poem": "a poem",
        "literarygenre": "a literary genre",
        "award": "an award",
        "magazine": "a magazine",
        "event": "an event",
    },
    "music": {
        "band": "a band",
        "musicalartist": "a singer or musician",
        "album": "an album",
        "musicgenre": "a genre of music",
        "award": "an award",
        "song": "a song",
        "event": "an event",
        "musicalinstrument": "a musical instrument",
    },
    "politics": {
        "politician": "a politician",
        "politicalparty": "a political party",
        "election": "an election",
        "event": "an event",
    },
    "science": {
        "scientist": "a scientist",
        "astronomicalobject": "an astronomical object",
        "chemicalcompound": "a chemical compound",
        "protein": "a protein",
        "university": "a university",
        "award": "an award",
        "academicjournal": "an academic journal",
        "enzyme": "an enzyme",
        "discipline": "a scientific discipline",
        "event": "an event",
        "chemicalelement": "a chemical element",
        "theory": "a theory",
    },
}


@dataclass(frozen=True)
class Sentence:
    document: Document
    mentions: tuple[tuple[int, int, str], ...]


def descriptions(field: str) -> dict[str, str]:
    return {kind.upper(): description for kind, description in (FIELDS[field] | _EVERYWHERE).items()}


def load(path: Path) -> list[Sentence]:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    return [
        Sentence(
            Document(digest(row["id"]), row["id"], "crossner", row["text"]),
            tuple((start, end, kind.upper()) for start, end, kind in row["mentions"]),
        )
        for row in rows
    ]
