"""Label passages as labels/GUIDE.md describes.

choose OUT                save the unlabelled passages in which the starter is least sure
show FILE...              print passages as numbered sentences; with --labels, their labels too
read FILE SHEET OUT       check a sheet of labels for FILE's passages, and save them as offsets
pairs FILE...             check minimal pairs or stories
agree ONE OTHER           compare two labellings, each a file or a folder
count                     count what labels/ holds
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

from bench.datasets import model_labelled
from bench.datasets.model_labelled import STATED, Passage
from labelling.agreement import agreement
from labelling.notation import read_labels, write_labels
from labelling.pairs import read_pairs, written
from labelling.schema import ARGUMENTS


def choose(data: Path, sample: int, keep: int, out: Path) -> None:
    from labelling.uncertainty import unsure_passages

    held_out = [*model_labelled.split(data, "validation"), *model_labelled.split(data, "test")]
    texts = [passage.text for passage in held_out]
    for file in ("knowledgenet/fold3.jsonl", "core/dev.jsonl"):
        texts += [row["text"] for row in model_labelled.documents(data, file).values()]
    labelled = [*model_labelled.split(data, "train"), *held_out]
    model_labelled.save(unsure_passages(data, labelled, texts, sample)[:keep], out)


def show(passages: list[Passage], with_labels: bool) -> None:
    for passage in passages:
        print(f"=== {passage.key}")
        for number, (start, end) in enumerate(passage.sentences, 1):
            print(f"{number}| {' '.join(passage.text[start:end].split())}")
        if with_labels:
            print(*write_labels(passage), sep="\n")


def read(passages: list[Passage], sheet: Path, out: Path) -> list[str]:
    """Lines that `show` printed may be left in the sheet."""
    parts = re.split(r"^=== (\S+) *$", sheet.read_text(encoding="utf-8"), flags=re.MULTILINE)
    answers = dict(zip(parts[1::2], parts[2::2], strict=True))
    problems = [f"{passage.key}: it is not in the sheet" for passage in passages if passage.key not in answers]
    for passage in passages:
        lines = map(str.strip, answers.get(passage.key, "").splitlines())
        found = read_labels(passage, [line for line in lines if line and not re.match(r"\d+\| ", line)])
        problems += [f"{passage.key}: {problem}" for problem in found]
    if not problems:
        model_labelled.save(passages, out)
        print(f"Saved {len(passages)} passages with {sum(len(passage.facts) for passage in passages)} facts")
    return problems


def count(data: Path) -> None:
    sets = {name: model_labelled.split(data, name) for name in ("train", "validation", "test")}
    sets |= {name: written(name) for name in ("pairs", "stories")}
    for name, passages in sets.items():
        facts = Counter(fact.relation for passage in passages for fact in passage.facts if fact.status in STATED)
        sizes = {"passages": len(passages), "sentences": sum(len(passage.sentences) for passage in passages)}
        by_relation = {relation: facts[relation] for relation in ARGUMENTS}
        print(json.dumps({"set": name, **sizes, "stated": facts.total(), "relations": by_relation}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--labels", action="store_true")
    parser.add_argument("--sample", type=int, default=500, help="how many documents `choose` reads")
    parser.add_argument("--keep", type=int, default=200, help="how many of them it saves")
    parser.add_argument("command", choices=("choose", "show", "read", "pairs", "agree", "count"))
    parser.add_argument("files", type=Path, nargs="*")
    options = parser.parse_intermixed_args()

    def load(path: Path) -> list[Passage]:
        return model_labelled.load(options.data, *(sorted(path.glob("*.jsonl")) if path.is_dir() else [path]))

    problems = []
    match options.command, options.files:
        case "choose", [out]:
            choose(options.data, options.sample, options.keep, out)
        case "show", files:
            show([passage for file in files for passage in load(file)], options.labels)
        case "read", [file, sheet, out]:
            problems = read(load(file), sheet, out)
        case "pairs", files:
            lines = [line for file in files for line in read_pairs(file)]
            problems = [line for line in lines if isinstance(line, str)]
            print(f"{len(lines) - len(problems)} lines are well formed")
        case "agree", [one, other]:
            print(json.dumps(agreement(load(one), load(other))))
        case "count", []:
            count(options.data)
        case _:
            parser.error(f"wrong number of files for {options.command}")
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
