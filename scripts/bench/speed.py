"""Measures speed on the text folder, with a fresh local Neo4j for each timing. Run it on an otherwise idle machine.

ingest:    files to committed arcs, over bare `nlp.pipe` at its best process count and batch size, with no database.
build:     the whole build, over the same.
unchanged: the first build's time, over that of a second with nothing to do.
hub:       arcs between the same two entities: the rate for 50,000, over the rate for 10,000.

One run times the peer, ingestion, extraction and the second build, so the first three all report each other's figures.
Loading spaCy counts on both sides. Starting Neo4j and making its schema is reported apart, as `server_start`.
"""

import argparse
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder import KnowledgeBase
from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.records import Document, Tag
from kbbuilder.server import spacy_pipeline
from kbbuilder.sources import ReadOptions, read

BATCH_SIZES = (4, 32, 256)
TRIAL_CHARS = 400_000
SENTENCES_PER_DOCUMENT = 100


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return round(time.perf_counter() - started, 2)


@contextmanager
def fresh() -> Iterator[tuple[KnowledgeBase, float]]:
    """An empty knowledge base with its server running, and how long that took to start."""
    os.environ.pop("NEO4J_URI", None)
    with TemporaryDirectory() as folder, KnowledgeBase(folder) as kb:
        yield kb, seconds(kb.status)


def peer(texts: list[str]) -> dict[str, float]:
    """Bare spaCy, with the batch size that is fastest on a sample. The sample is too small to judge processes by."""
    import spacy

    pipeline = spacy_pipeline(TextSettings().pipeline, ServerSettings())
    processes = os.cpu_count() or 1

    def run(texts: list[str], batch_size: int) -> float:
        def parse() -> int:
            return sum(map(len, spacy.load(pipeline).pipe(texts, batch_size=batch_size, n_process=processes)))

        return seconds(parse)

    sample = texts[:: max(1, sum(map(len, texts)) // TRIAL_CHARS)]
    best = min(BATCH_SIZES, key=lambda size: run(sample, size))
    return {"peer_seconds": run(texts, best), "peer_batch_size": best, "peer_processes": processes}


def corpus(method: str, text: Path) -> dict[str, float]:
    texts = [item.text for item in read([text], ReadOptions()) if isinstance(item, Document)]
    with fresh() as (kb, server_start):
        ingest, extract = seconds(lambda: kb.ingest(text)), seconds(kb.extract)
        unchanged = seconds(lambda: kb.build(text))
        status = kb.status()
    figures = {} if method == "unchanged" else peer(texts)
    build = ingest + extract
    ratios = {"unchanged": build / unchanged}
    if figures:
        ratios |= {"ingest": figures["peer_seconds"] / ingest, "build": figures["peer_seconds"] / build}
    return {
        "score": round(ratios[method], 3),
        **{name: round(ratio, 3) for name, ratio in ratios.items()},
        **figures,
        "ingest_seconds": ingest,
        "extract_seconds": extract,
        "unchanged_seconds": unchanged,
        "server_start": server_start,
        "words": sum(len(text.split()) for text in texts),
        "documents": status.documents,
        "arcs": status.arcs,
        "facts": status.facts,
    }


def between_two(first: int, count: int, buyer: str, bought: str) -> Iterator[Document]:
    """Distinct sentences that each give one arc, and one more piece of evidence for the same fact."""
    for start in range(first, first + count, SENTENCES_PER_DOCUMENT):
        text, tags = "", []
        for number in range(start, start + SENTENCES_PER_DOCUMENT):
            sentence = f"{buyer} bought {bought} for ${number}.\n\n"
            for name in (buyer, bought):
                offset = len(text) + sentence.index(name)
                tags.append(Tag(offset, offset + len(name), "U-ORG"))
            text += sentence
        yield Document.of_text(text, tuple(tags), fully_tagged=True)


def hub() -> dict[str, float]:
    figures = {}
    with fresh() as (kb, _):
        for count, buyer, bought in (
            (3_000, "Warmup", "Target"),
            (10_000, "Acme", "Globex"),
            (50_000, "Initech", "Hooli"),
        ):
            before = kb.status().arcs
            documents = list(between_two(before, count, buyer, bought))
            ingest, extract = seconds(lambda: kb.ingest_documents(documents)), seconds(kb.extract)  # noqa: B023
            [fact] = kb.facts(entity=buyer, relation="owned_by", max_evidence=1)
            if kb.status().arcs - before != count or fact.support != count:
                raise SystemExit(f"expected {count} arcs and as much support, but the fact has {fact.support}")
            figures |= {f"ingest_rate_{count}": count / ingest, f"extract_rate_{count}": count / extract}
    return {
        "score": round(figures["ingest_rate_50000"] / figures["ingest_rate_10000"], 3),
        **{name: round(rate) for name, rate in figures.items() if not name.endswith("_3000")},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, or its text folder")
    parser.add_argument("--method", choices=("ingest", "build", "unchanged", "hub"), default="ingest")
    parser.add_argument("--test", type=Path, help="a file or folder to use in place of the text folder")
    arguments = parser.parse_args()
    text = arguments.test or (arguments.data / "text" if (arguments.data / "text").is_dir() else arguments.data)
    print(json.dumps(hub() if arguments.method == "hub" else corpus(arguments.method, text)))


if __name__ == "__main__":
    main()
