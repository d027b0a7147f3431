"""Measures the precision of a knowledge base on facts drawn at random.

    python scripts/bench/audit.py draw sample.jsonl --kb kb --count 100
    python scripts/bench/audit.py score sample.jsonl

`draw` prints each fact with its best sentence, and saves one line for it that holds only the document's id, offsets and
the relation, so that the sample can be kept where the documents cannot. Set each line's `holds` to true if the sentence
states the fact about the entities named, and to false if not. `score` gives the share that hold, with Wilson's 95%
interval. Imported facts are not drawn. With --inferred, only inferred ones are: such a fact holds if it follows from
the sentences of its path.
"""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from kbbuilder import KnowledgeBase
from kbbuilder.cli.output import one_line, printable
from kbbuilder.errors import InputError, KbError
from kbbuilder.graph import Transaction, documents
from kbbuilder.records import digest
from kbbuilder.records.intervals import wilson
from kbbuilder.records.results import Evidence, Fact
from kbbuilder.records.stored import Span


class Line(msgspec.Struct, omit_defaults=True):
    document: str
    """An id that is a path is given from the deepest folder that holds all the files with facts."""
    sentence: Span
    head: Span
    tail: Span
    relation: str
    holds: bool | None
    then: tuple[tuple[str, Span, Span], ...] = ()
    """The document, head and tail of each further step of a path."""


def draw(kb: KnowledgeBase, count: int, seed: int, inferred: bool = False) -> list[tuple[Line, Fact]]:
    """Facts are ordered by a hash of the seed and their place, so a larger sample begins with the smaller one."""
    if pending := kb.status().pending:
        raise InputError(f"{pending} documents are pending; run `kbbuilder extract` first")
    facts = [fact for fact in kb.facts(max_evidence=1) if (fact.path if inferred else fact.evidence)]
    if not 0 < count <= len(facts):
        kind = "are inferred" if inferred else "a sentence states"
        raise InputError(f"cannot draw {count} of the {len(facts)} believed facts that {kind}")
    ids = {each.document for fact in facts for each in _sentences(fact)}
    folders = [Path(id).parent for id in ids if Path(id).is_absolute()]
    root = os.path.commonpath(folders).rstrip("/") + "/" if folders else ""

    def rank(fact: Fact) -> str:
        best, *others = _sentences(fact)
        return digest(seed, best.document.removeprefix(root), best.head, best.tail, fact.relation, *map(step, others))

    def step(each: Evidence) -> tuple[str, Span, Span]:
        return each.document.removeprefix(root), each.head, each.tail

    def line(fact: Fact) -> Line:
        best, *others = _sentences(fact)
        sentence, then = kb._connection.database().read(_sentence_span, best), tuple(map(step, others))
        return Line(best.document.removeprefix(root), sentence, best.head, best.tail, fact.relation, None, then)

    return [(line(fact), fact) for fact in sorted(facts, key=rank)[:count]]


def _sentences(fact: Fact) -> Sequence[Evidence]:
    return fact.evidence[:1] or fact.path


def _sentence_span(tx: Transaction, evidence: Evidence) -> Span:
    """It is read from the parse, since the evidence holds only an excerpt of a long sentence."""
    mention = max((piece.text for piece in evidence.pieces() if piece.role), key=len)
    namesakes = documents.parses(tx, [each.kb_id for each in documents.named(tx, [evidence.document])])
    sentences = (sentence for each in namesakes for sentence in each.parse.sentences)
    return next((s.start, s.end) for s in sentences if s.start == evidence.sentence_start and mention in s.text)


def shown(number: int, fact: Fact) -> str:
    """The confidence is left out, as it would sway the judgement."""
    marked = ("".join(f"[{text}]" if role else text for text, role in each.pieces()) for each in _sentences(fact))
    claim = f"{fact.head}  {fact.relation}  {fact.tail}" + "  (former)" * fact.former
    return printable("\n      ".join([f"{number:>4}  {claim}", *map(one_line, marked)]))


def read_sample(file: Path) -> list[Line]:
    lines = []
    for number, text in enumerate(file.read_text("utf-8-sig").split("\n"), 1):
        if text.strip():
            try:
                lines.append(msgspec.json.decode(text, type=Line))
            except msgspec.DecodeError as error:
                raise InputError(f"{file}, line {number}: {error}") from error
            if lines[-1].holds is None:
                raise InputError(f"{file}, line {number} is not judged; set its `holds` to true or false")
    if not lines:
        raise InputError(f"{file} is empty")
    return lines


def score(lines: Sequence[Line]) -> dict[str, object]:
    names = sorted({line.relation for line in lines})
    relations = {name: _precision([line for line in lines if line.relation == name]) for name in names}
    overall = _precision(lines)
    return {"score": overall["precision"], **overall, "relations": relations}


def _precision(lines: Sequence[Line]) -> dict[str, object]:
    right, count = sum(bool(line.holds) for line in lines), len(lines)
    return {"precision": round(right / count, 4), "interval": wilson(right, count), "right": right, "facts": count}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    drawing = commands.add_parser("draw", help="save a sample, and print it for judging")
    drawing.add_argument("file", type=Path, help="a new .jsonl file")
    drawing.add_argument("--kb", type=Path, required=True, help="the folder of a built knowledge base")
    drawing.add_argument("--count", type=int, default=100)
    drawing.add_argument("--seed", type=int, default=0)
    drawing.add_argument("--inferred", action="store_true", help="draw inferred facts instead of stated ones")
    commands.add_parser("score", help="print the precision of a judged sample").add_argument("file", type=Path)
    arguments = parser.parse_args(argv)
    try:
        if arguments.command == "score":
            print(json.dumps(score(read_sample(arguments.file))))
            return
        if arguments.file.exists():
            raise InputError(f"{arguments.file} exists and may hold judgements; choose another name")
        with KnowledgeBase(arguments.kb) as kb:
            sample = draw(kb, arguments.count, arguments.seed, arguments.inferred)
        arguments.file.write_bytes(msgspec.json.Encoder().encode_lines(line for line, _ in sample))
        print("\n".join(shown(number, fact) for number, (_, fact) in enumerate(sample, 1)))
    except (KbError, OSError, UnicodeError) as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
