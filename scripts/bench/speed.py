"""Measures speed on the text folder, with a fresh local Neo4j for each timing. Run it on an otherwise idle machine.

ingest:    files to committed arcs, over bare `nlp.pipe` at its best process count and batch size, with no database.
build:     the whole build, over the same.
unchanged: the first build's time, over that of a second with nothing to do.
more:      the first build's time, over that of one that finds a hundredth of the documents new.
inference: the share of a build that is not the starter GNN's.
scale:     the rate of the build, over that of a tenth of it, with start-up taken off. Peak memory leaves Neo4j out.
disk:      bytes of text, over those of the store.
write:     arcs written, over neo4j-graphrag's writer.
hub:       arcs between the same two entities: the rate for 50,000, over the rate for 10,000.

Given several methods, each has a line, and the first four share one build. It is the command as a user runs it, and
all but its extraction counts as ingestion. Loading spaCy counts on both sides. Starting Neo4j is reported apart.
"""

import argparse
import json
from functools import partial
from pathlib import Path

from pace import building, hub, writing

METHODS = {
    "ingest": partial(building.beside_spacy, "ingest"),
    "build": partial(building.beside_spacy, "build"),
    "unchanged": building.unchanged,
    "more": building.more,
    "inference": building.inference,
    "scale": building.scale,
    "disk": building.disk,
    "write": writing.write,
    "hub": lambda _: hub.hub(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, or its text folder")
    parser.add_argument("--method", choices=METHODS, nargs="+", default=["ingest"])
    parser.add_argument("--test", type=Path, help="a file or folder to use in place of the text folder")
    arguments = parser.parse_args()
    text = arguments.test or (arguments.data / "text" if (arguments.data / "text").is_dir() else arguments.data)
    for method in arguments.method:
        print(json.dumps({"method": method, **METHODS[method](text)}), flush=True)


if __name__ == "__main__":
    main()
