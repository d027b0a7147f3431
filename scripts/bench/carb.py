"""Measures Open IE on CaRB (Bhardwaj et al., 2019): the best F1 over confidence thresholds.

The rules were tuned on dev.tsv. `openie4` is the same scorer's figure for that system's published output, as a check.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.extractors.openie import extractions, spelled
from kbbuilder.records import Document, Sentence
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

MEASURED_FILE = "test.tsv"
PEER_FILE = "openie4_output.txt"
SAYING = ("said", "says", "told", "added", "adds")

_PEER_SLOT = re.compile(r"\w+\((.*?),List\(")


class Tuple(NamedTuple):
    slots: tuple[Counter[str], ...]
    """The words of the relation, of the first argument, and of all the others."""
    confidence: float


def tuple_of(relation: str, arguments: Sequence[str], confidence: float = 1.0) -> Tuple:
    slots = (relation, " ".join(arguments[:1]), " ".join(arguments[1:]))
    return Tuple(tuple(Counter(slot.split()) for slot in slots), confidence)


def read_gold(path: Path) -> dict[str, list[Tuple]]:
    """An argument that starts with "C: " is the context of a tuple, and no part of it."""
    gold = defaultdict(list)
    for line in filter(str.strip, path.read_text("utf-8").splitlines()):
        sentence, relation, *arguments = (field.strip() for field in line.split("\t"))
        gold[sentence].append(tuple_of(relation, [each for each in arguments if not each.startswith("C: ")]))
    return gold


def read_peer(path: Path) -> dict[str, list[Tuple]]:
    found = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        confidence, _, *slots, sentence = line.split("\t")
        first, relation, rest = (_PEER_SLOT.findall(slot) for slot in slots)
        if first and relation and rest:
            found[sentence.strip()].append(tuple_of(relation[0], first + rest, float(confidence)))
    return found


def predicted(sentences: Sequence[Sentence]) -> list[Tuple]:
    return [
        tuple_of(each.relation, [spelled(sentence, range(*span)) for span in each.arguments], each.confidence)
        for sentence in sentences
        for each in extractions(sentence)
    ]


def overlap(gold: Tuple, found: Tuple) -> tuple[float, float]:
    """Precision and recall over their words. With a verb of saying, the arguments may stand either way round."""
    if not any(verb in word for word in gold.slots[0] for verb in SAYING):
        return _overlap(gold, found)
    relation, first, rest = found.slots
    return max(_overlap(gold, found), _overlap(gold, found._replace(slots=(relation, rest, first))))


def _overlap(gold: Tuple, found: Tuple) -> tuple[float, float]:
    shared = [(one & other).total() for one, other in zip(gold.slots, found.slots, strict=True)]
    if not shared[0] or (gold.slots[2] and not found.slots[2]):
        return 0.0, 0.0
    return sum(shared) / sum(map(Counter.total, found.slots)), sum(shared) / sum(map(Counter.total, gold.slots))


def totals(gold: Sequence[Tuple], found: Sequence[Tuple]) -> list[tuple[float, float, float, int]]:
    """For each confidence in a sentence, from the top: what its tuples add to precision, recall and their number."""
    scores = [[overlap(each, other) for each in gold] for other in found]
    steps, before = [], (0.0, 0.0, 0)
    for least in sorted({each.confidence for each in found}, reverse=True):
        kept = [row for row, each in zip(scores, found, strict=True) if each.confidence >= least]
        recall = sum(max(row[column][1] for row in kept) for column in range(len(gold)))
        cells = [(cell[0], number, column) for number, row in enumerate(kept) for column, cell in enumerate(row)]
        precision, rows, columns = 0.0, set(), set()
        for value, number, column in sorted(cells, key=lambda cell: -cell[0]):
            if number not in rows and column not in columns:
                precision += value
                rows.add(number)
                columns.add(column)
        steps.append((least, precision - before[0], recall - before[1], len(kept) - before[2]))
        before = precision, recall, len(kept)
    return steps


def best_f1(gold: Mapping[str, Sequence[Tuple]], found: Mapping[str, Sequence[Tuple]]) -> dict[str, float]:
    steps = sorted((step for text in gold for step in totals(gold[text], found.get(text, ()))), reverse=True)
    wanted, right, reached, made = sum(map(len, gold.values())), 0.0, 0.0, 0
    curve = {}
    for least, more_right, more_reached, more_made in steps:
        right, reached, made = right + more_right, reached + more_reached, made + more_made
        precision, recall = right / made, reached / wanted
        curve[least] = (2 * precision * recall / (precision + recall or 1), precision, recall, least)
    best = max(curve.values(), default=(0.0, 0.0, 0.0, 0.0))
    names = ("score", "precision", "recall", "threshold")
    return {name: round(value, 4) for name, value in zip(names, best, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help=f"the folder with {MEASURED_FILE}, or its parent")
    parser.add_argument("--test", type=Path, default=Path(MEASURED_FILE), help="a path, or a name in that folder")
    options = parser.parse_args()
    data = options.data / "carb" if (options.data / "carb").is_dir() else options.data
    gold = read_gold(options.test if options.test.is_file() else data / options.test)
    settings = TextSettings()
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    parses = analyser.sentences([Document.of_text(text) for text in gold])
    result = best_f1(gold, dict(zip(gold, map(predicted, parses), strict=True)))
    if (data / PEER_FILE).is_file() and gold.keys() & (peer := read_peer(data / PEER_FILE)).keys():
        result["openie4"] = best_f1(gold, peer)["score"]
    print(json.dumps(result))


if __name__ == "__main__":
    main()
