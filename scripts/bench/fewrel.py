"""Measures discovery on FewRel, with no labels. Each sentence is one arc between two Wikidata entities.

cluster: B-cubed F1 of as many clusters as there are relations, which is what `discover --clusters 16` makes.
one-shot: 5-way 1-shot accuracy. A query takes the relation of the nearest of five arcs, as `similar` ranks them.
Given both, the sentences are read once, and each has a line of its own.

The vectors are made from all the unlabelled sentences together, the queries among them. `baseline` is the same model
without the graph: no Matching the Blanks and no neighbourhoods. A sentence whose arguments give no arc is a cluster
of its own, and is never the nearest. Scores are means over the seeds.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from datasets.fewrel import MEASURED_FILE, Instance, b_cubed, load
from numpy.typing import NDArray

from kbbuilder.extractors.discovery.candidates import Candidate, candidates_of
from kbbuilder.extractors.discovery.clustering import partition
from kbbuilder.extractors.discovery.encoding import Vectors, encode
from kbbuilder.extractors.discovery.space import embed
from kbbuilder.extractors.discovery.surroundings import surroundings_of
from kbbuilder.runtime.models import Models

SEEDS = (0, 1, 2)
WAYS = 5
EPISODES = 10_000

Relations = NDArray[np.str_]


def cluster(vectors: Vectors, relations: Relations, seed: int) -> float:
    found = partition(vectors, len(set(relations)), seed).tolist()
    return b_cubed(relations.tolist(), found + [-row for row in range(len(found), len(relations))])


def one_shot(vectors: Vectors, relations: Relations, seed: int) -> float:
    random = np.random.default_rng(seed)
    classes = [np.flatnonzero(relations == relation) for relation in np.unique(relations)]
    vectors = np.pad(vectors, ((0, len(relations) - len(vectors)), (0, 0)))
    right = 0
    for _ in range(EPISODES):
        own, *others = (classes[place] for place in random.choice(len(classes), WAYS, replace=False))
        query, answer = random.choice(own, 2, replace=False)
        rivals = vectors[[random.choice(rows) for rows in others]] @ vectors[query]
        right += bool(vectors[answer].any() and vectors[answer] @ vectors[query] > rivals.max())
    return right / EPISODES


METHODS = {"cluster": cluster, "one-shot": one_shot}


def read(models: Models, instances: Sequence[Instance]) -> tuple[list[Candidate], Relations]:
    """The arcs, in the direction that the data gives, and their relations. Then the relations of those with no arc."""
    candidates, found, lost = [], [], []
    for instance, parse in zip(instances, models.analyse([each.document for each in instances]), strict=True):
        if reading := instance.arc(parse):
            candidates += [each._replace(inverse=reading[1]) for each in candidates_of([reading[0]])]
        (found if reading else lost).append(instance.relation)
    return candidates, np.array(found + lost)


def measure(methods: Sequence[str], instances: Sequence[Instance]) -> Iterator[dict[str, object]]:
    with TemporaryDirectory() as folder:
        models = Models(Path(folder))
        candidates, relations = read(models, instances)
    encoded = encode(models.config.training.encoder_model, candidates)
    graphs = {"score": surroundings_of(candidates), "baseline": None}
    spaces = {key: [embed(candidates, encoded, graph, seed) for seed in SEEDS] for key, graph in graphs.items()}
    for method in methods:
        scores = {
            key: [METHODS[method](own, relations, seed) for own, seed in zip(spaces[key], SEEDS, strict=True)]
            for key in spaces
        }
        yield {
            "method": method,
            **{key: round(float(np.mean(own)), 4) for key, own in scores.items()},
            "by_seed": {key: [round(each, 4) for each in own] for key, own in scores.items()},
            "sentences": len(instances),
            "arcs": len(candidates),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help=f"the folder with {MEASURED_FILE}, or its parent")
    parser.add_argument("--method", choices=METHODS, nargs="+", default=["cluster"])
    parser.add_argument("--test", type=Path, default=Path(MEASURED_FILE), help="a path, or a name in that folder")
    options = parser.parse_args()
    data = options.data / "fewrel" if (options.data / "fewrel").is_dir() else options.data
    for line in measure(options.method, load(options.test if options.test.is_file() else data / options.test)):
        print(json.dumps(line))


if __name__ == "__main__":
    main()
