"""Measures the types of named people, organisations and places in DWIE's news, and their grouping over the corpus.

A gold mention takes the closest of ours that overlaps it. With none, it has a wrong type and is a group of its own.
B-cubed is over the distinct triples of article, gold key and our entity.
"""

import argparse
import json
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

from scoring import b_cubed

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.records import Document, Mention
from kbbuilder.server import spacy_pipeline
from kbbuilder.sources.articles import opening_title
from kbbuilder.text import Analyser

TYPES = {"PERSON": "person", "ORG": "organization", "GPE": "location", "LOC": "location", "FAC": "location"}


def closest(mentions: Sequence[Mention], start: int, end: int) -> Mention | None:
    overlapping = (each for each in mentions if each.start < end and start < each.end)
    return min(overlapping, key=lambda each: abs(each.start - start) + abs(each.end - end), default=None)


def measure(articles: Sequence[dict[str, Any]]) -> dict[str, object]:
    settings = TextSettings()
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    documents = [
        Document.of_record("dwie", each["id"], each["text"], title=opening_title(each["text"])) for each in articles
    ]
    typed: list[bool] = []
    triples: set[tuple[str, str, Hashable]] = set()
    for article, parse in zip(articles, analyser.analyse(documents), strict=True):
        mentions = parse.mentions
        for start, end, kind, key in article["mentions"]:
            ours = closest(mentions, start, end)
            typed.append(ours is not None and TYPES.get(ours.type) == kind)
            triples.add((article["id"], key, (ours and ours.entity) or (article["id"], start, end)))
    grouping = b_cubed([(key, entity) for _, key, entity in triples])
    return {**grouping, "types": round(sum(typed) / len(typed), 4), "mentions": len(typed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with dev.jsonl, or its parent")
    parser.add_argument("--test", type=Path, default=Path("dev.jsonl"), help="a path, or a file's name in that folder")
    options = parser.parse_args()
    folder = options.data / "dwie" if (options.data / "dwie").is_dir() else options.data
    with (options.test if options.test.is_file() else folder / options.test).open(encoding="utf-8") as file:
        print(json.dumps(measure([json.loads(line) for line in file])))


if __name__ == "__main__":
    main()
