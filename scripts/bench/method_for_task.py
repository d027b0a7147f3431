"""Runs five methods through Neo4j on the method-for-task sentences of uclnlp/stat-nlp-book, and prints what each finds.

There is no score: the data's seeds are also its labelled positives, so the output is for reading. The masks are filled
in the order in which the arguments are listed, which is not always the right one, and the first is taken as the method.
"""

import argparse
import ast
import json
import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE
from kbbuilder.extractors.methods import SLOW
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.records import CONCEPT, Document, Tag

NAME = "used_for"
MASK = "XXXXX"
PATTERNS = ["{head} is used for {tail}", "{head} is used to solve {tail}", "{head} is applied to {tail}"]
SHOWN = 10
LEAST = 0.3
"""Facts that end below this confidence are not looked into."""


class Row(NamedTuple):
    text: str
    head: tuple[int, int]
    tail: tuple[int, int]
    holds: bool

    @property
    def pair(self) -> list[str]:
        return [self.text[slice(*self.head)], self.text[slice(*self.tail)]]

    @property
    def document(self) -> Document:
        return Document.of_text(self.text, (Tag(*self.head, f"U-{CONCEPT}"), Tag(*self.tail, f"U-{CONCEPT}")))


def load(file: Path) -> list[Row]:
    rows = []
    for line in file.read_text("utf-8").splitlines():
        sentence, _, listed = line.removeprefix("method used for task").removeprefix("NONE").rpartition("['")
        if len(parts := sentence.strip().split(MASK)) == 3:
            head, tail = ast.literal_eval(f"['{listed}")
            before = parts[0] + head + parts[1]
            spans = (len(parts[0]), len(parts[0] + head)), (len(before), len(before + tail))
            rows.append(Row(before + tail + parts[2], *spans, holds=not line.startswith("NONE")))
    return rows


def teach(kb: KnowledgeBase, data: Path) -> None:
    seeds, labelled = load(data / "ie_bootstrap_patterns.txt"), load(data / "ie_training_data.txt")
    settings = {"head": [CONCEPT], "tail": [CONCEPT], "patterns": PATTERNS, "seeds": [row.pair for row in seeds]}
    lines = ["builtin_relations = false", "text.concepts = true", f"[relations.{NAME}]", "hypothetical = true"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    (kb.folder / CONFIG_FILE).write_text("\n".join(lines), "utf-8")
    kb.ingest_documents(row.document for row in (*load(data / "ie_patterns.txt"), *seeds))
    tables = {
        "labels": [
            {"sentence": row.text, "head": row.head, "tail": row.tail, "relation": NAME if row.holds else "none"}
            for row in labelled
        ],
        "known": [{"head": row.pair[0], "relation": NAME, "tail": row.pair[1]} for row in seeds],
    }
    for name, rows in tables.items():
        (file := kb.folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
        print(kb.import_file(file))
    report = kb.train(extractors=LEARNERS.keys() - SLOW)
    for outcome in report.models:
        print(f"{outcome.name}: {outcome.state}", *outcome.lines, *outcome.lacking.values(), sep="\n    ")
    print(*report.warnings, sep="\n")
    kb.extract()


def finds(kb: KnowledgeBase) -> dict[str, list[str]]:
    """What each extractor is confident of, and what is believed in the end, apart from what was given."""
    found = defaultdict(list)
    for fact in kb.facts(min_confidence=LEAST):
        for ground in () if fact.imported else kb.explain(fact.kb_id)[0].grounds:
            scores = {vote.extractor: vote.score for vote in ground.votes} | {"combined": ground.confidence}
            for name, score in scores.items():
                if score >= kb.config.min_confidence and not ground.verdict:
                    found[name].append(f"{score:.2f} {fact.head} -> {fact.tail}: {ground.sentence}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with ie_patterns.txt, or its parent")
    folder = parser.parse_args().data
    with TemporaryDirectory() as scratch, KnowledgeBase(scratch) as kb:
        teach(kb, folder / "method-for-task" if (folder / "method-for-task").is_dir() else folder)
        found = finds(kb)
    for name, lines in sorted(found.items()):
        sample = random.Random(0).sample(sorted(lines), min(SHOWN, len(lines)))
        print(f"{name}: a random {len(sample)} of {len(lines):,}", *sample, sep="\n    ")
    print(json.dumps({"found": {name: len(lines) for name, lines in sorted(found.items())}}))


if __name__ == "__main__":
    main()
