"""Measures the area under the precision-recall curve on GIDS, over all pairs and relations, through Neo4j.

The passages of dev.tsv are ingested and its related pairs imported as known facts; its other pairs are merely unknown.
Only after training are the measured passages ingested, without labels. A pair's score is its fact's confidence.

distant: distant supervision.
universal: universal schema.
gnn: the GNN, beside the same network without messages between arcs.
Given several, each is measured alone on one ingestion, and has a line of its own.
"""

import argparse
import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets.gids import RELATIONS, Row, area, load
from graph_gain import Triple, add_seeds_option, compare

from kbbuilder import KnowledgeBase

METHODS = ("distant", "universal", "gnn")
"""Each is an extractor that learns from known facts."""
NAMES = ["PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"]
"""Every relation takes any name as its tail, so the declarations do not tell one from another."""
# Labels belong to pairs, so a passage counts whatever its mood.
SETTINGS = f'head = ["PERSON"]\ntail = {json.dumps(NAMES)}\nhypothetical = true\n'
TABLES = "".join(f"[relations.{name}]\n{SETTINGS}" for name in RELATIONS.values())


def known(rows: Sequence[Row]) -> set[Triple]:
    return {(row.head, row.relation, row.tail) for row in rows if row.relation}


def write_facts(path: Path, rows: Sequence[Row]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("head", "relation", "tail"), *sorted(known(rows))])


def gnn(training: Sequence[Row], measured: Sequence[Row], seeds: int) -> dict[str, object]:
    taught, asked = ([row.document for row in rows] for rows in (training, measured))
    return compare(TABLES, taught, known(training), asked, lambda found: {"score": area(measured, found)}, seeds)


def measure(methods: Sequence[str], training: Sequence[Row], measured: Sequence[Row]) -> Iterator[dict[str, object]]:
    with TemporaryDirectory() as scratch, KnowledgeBase(scratch) as kb:
        (kb.folder / "kbbuilder.toml").write_text(f"builtin_relations = false\n{TABLES}")
        write_facts(kb.folder / "facts.csv", training)
        kb.ingest_documents(row.document for row in training)
        kb.import_file(kb.folder / "facts.csv")
        for method in methods:
            if not (report := kb.train(extractors=[method])).ok:
                raise SystemExit(f"{method} was not trained: {report}")
            (kb.folder / "models").rename(kb.folder / method)
        # A pair that is in both files would otherwise be scored by its imported row.
        kb.remove(kb.folder / "facts.csv")
        kb.ingest_documents(row.document for row in measured)
        for method in methods:
            (kb.folder / method).replace(kb.folder / "models")
            kb.extract()
            facts = kb.facts(min_confidence=0.0, max_evidence=1)
            score = area(measured, {(fact.head_id, fact.relation, fact.tail_id): fact.confidence for fact in facts})
            yield {"method": method, "score": round(score, 4), "pairs": len({(row.head, row.tail) for row in measured})}
            (kb.folder / "models").rename(kb.folder / method)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with dev.tsv, or its parent")
    parser.add_argument("--method", choices=METHODS, nargs="+", default=METHODS[:1])
    parser.add_argument("--test", type=Path, default=Path("test.tsv"), help="a path, or a name in that folder")
    add_seeds_option(parser)
    options = parser.parse_args()
    data = options.data / "gids" if (options.data / "gids").is_dir() else options.data
    measured = load(options.test if options.test.is_file() else data / options.test)
    training, linear = load(data / "dev.tsv"), [method for method in dict.fromkeys(options.method) if method != "gnn"]
    for result in measure(linear, training, measured) if linear else ():
        print(json.dumps(result), flush=True)
    if "gnn" in options.method:
        print(json.dumps({"method": "gnn", **gnn(training, measured, options.seeds)}))


if __name__ == "__main__":
    main()
