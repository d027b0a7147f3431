"""Trains the GNN with and without messages on one ingestion, and reads each one's facts back from Neo4j."""

import argparse
import csv
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from tempfile import TemporaryDirectory

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE, Config
from kbbuilder.records import Document

Triple = tuple[str, str, str]
Scorer = Callable[[Mapping[Triple, float]], dict[str, float]]
ROUNDS = Config().gnn.rounds


def add_seeds_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=3, help="for gnn: how many to average over")


def compare(
    relations: str,
    taught: Sequence[Document],
    known: Iterable[Triple],
    measured: Sequence[Document],
    score: Scorer,
    seeds: int,
) -> dict[str, object]:
    """`relations` are tables of TOML. The measured documents arrive after training, when all else has been removed."""
    runs = [(rounds, seed) for seed in range(seeds) for rounds in (ROUNDS, 0)]
    results: dict[int, list[dict[str, float]]] = {ROUNDS: [], 0: []}
    # In one process, each sentence is encoded once for all the runs.
    with TemporaryDirectory() as scratch, KnowledgeBase(scratch, workers=1) as kb:
        models, table = kb.folder / "models", kb.folder / "facts.csv"

        def configure(rounds: int, seed: int) -> None:
            settings = f"builtin_relations = false\n[training]\nseed = {seed}\n[gnn]\nrounds = {rounds}\n"
            (kb.folder / CONFIG_FILE).write_text(settings + relations, "utf-8")

        configure(*runs[0])
        with table.open("w", newline="") as file:
            csv.writer(file).writerows([("head", "relation", "tail"), *sorted(known)])
        kb.ingest_documents(taught)
        kb.import_file(table)
        for run in runs:
            configure(*run)
            if not (report := kb.train(extractors=["gnn"])).ok:
                raise SystemExit(f"the GNN was not trained: {report}")
            models.rename(kb.folder / str(run))
        kb.remove([table, *{document.source for document in taught}])
        kb.ingest_documents(measured)
        for run in runs:
            shutil.rmtree(models, ignore_errors=True)
            (kb.folder / str(run)).rename(models)
            kb.extract()
            facts = kb.facts(min_confidence=0.0, max_evidence=1)
            results[run[0]].append(score({(f.head_id, f.relation, f.tail_id): f.confidence for f in facts}))
            print("rounds, seed:", run, results[run[0]][-1], file=sys.stderr, flush=True)
    ours, alone = ({key: round(fmean(run[key] for run in own), 4) for key in own[0]} for own in results.values())
    return {**ours, "baseline": alone["score"], "without_graph": alone, "seeds": seeds}
