"""Trains the starter from the base encoder, and writes its ONNX graphs. It uses a GPU if there is one.

Run it again with the same --work folder to go on from the last checkpoint.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from bench.datasets import model_labelled
from labelling.pairs import written
from starter_training import own_labels, public_sets
from starter_training.batches import Batcher
from starter_training.conjoining import conjoined
from starter_training.examples import Example
from starter_training.export import export
from starter_training.fitting import fit
from starter_training.network import Starter
from starter_training.recasing import recased
from starter_training.restore import restore
from starter_training.schedule import schedule
from transformers import AutoModel, AutoTokenizer

from kbbuilder.starter.inputs import MAX_PIECES, Splitter

BASE = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
PASSES = {"passages": 6, "stories": 4, "pairs": 8, "conjoined": 4, "recased": 3}
PASSES |= {"knowledgenet": 6, "redocred": 12, "core": 6, "wiki80": 2}


def load_examples(data: Path) -> list[Example]:
    pairs = written("pairs")
    return [
        *own_labels.examples("passages", model_labelled.split(data, "train")),
        *own_labels.examples("stories", written("stories")),
        *own_labels.examples("pairs", pairs),
        *own_labels.examples("conjoined", list(conjoined(pairs))),
        *own_labels.examples("recased", list(recased(pairs))),
        *public_sets.knowledgenet_examples(data),
        *public_sets.redocred_examples(data),
        *public_sets.core_examples(data),
        *public_sets.wiki80_examples(data),
    ]


def train(examples: Sequence[Example], passes: dict[str, float], options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    base = AutoModel.from_pretrained(BASE, revision=REVISION, use_safetensors=True)
    tokenizer = AutoTokenizer.from_pretrained(BASE, revision=REVISION)
    counts = Counter(gold.fine_type for each in examples for line in each.lines for gold in line.mentions.values())
    names = sorted(name for name, count in counts.items() if name and count > 1)
    with torch.no_grad():
        encoded = tokenizer(names, padding=True, return_tensors="pt")
        states = base(**encoded).last_hidden_state * encoded["attention_mask"][:, :, None]
    fine_types = torch.nn.functional.normalize(states.sum(1), dim=1)

    network, splitter = Starter(base), Splitter(tokenizer.backend_tokenizer)
    if options.start_from:
        restore(network, options.start_from)
    if options.frozen:
        network.encoder.freeze(options.frozen)
    batcher = Batcher(splitter, examples, {name: at for at, name in enumerate(names)})
    options.work.mkdir(parents=True, exist_ok=True)
    halves = schedule(examples, batcher.size, passes, options.seed)
    fit(network, batcher, halves, fine_types, options.work / "checkpoint.safetensors", options.rate)

    batches = (batcher.batch([each], 0) for each in examples if 0 < batcher.size(each) < MAX_PIECES)
    sample = next(batch for batch in batches if len(batch["sizes"]) == 1 and {"links", "detailed"} <= batch.keys())
    export(network, tokenizer.backend_tokenizer, sample, options.work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the public sets and the labelled text")
    parser.add_argument("--work", type=Path, required=True, help="the folder for the checkpoint and the graphs")
    parser.add_argument("--passes", nargs="*", default=[], metavar="SOURCE=N", help=f"by default {PASSES}")
    parser.add_argument("--start-from", type=Path, help="a folder of graphs to go on from, such as the shipped one")
    parser.add_argument("--frozen", type=int, default=0, help="how many of the lowest layers stay as they are")
    parser.add_argument("--rate", type=float, default=1.0, help="scales the learning rates")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    passes = PASSES | {source: float(count) for source, count in (each.split("=") for each in options.passes)}
    train(load_examples(options.data), passes, options)


if __name__ == "__main__":
    main()
