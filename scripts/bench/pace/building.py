"""A whole build: beside bare spaCy, beside a second with nothing to do, and beside smaller ones."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from pace.timing import documents_in, fresh, seconds

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE, ServerSettings, TextSettings
from kbbuilder.records import Document
from kbbuilder.server import spacy_pipeline

BATCH_SIZES = (4, 32, 256)
TRIAL_CHARS = 400_000


@cache
def peer(text: Path) -> dict[str, float]:
    """Bare spaCy, with the batch size that is fastest on a sample. The sample is too small to judge processes by."""
    import spacy

    pipeline = spacy_pipeline(TextSettings().pipeline, ServerSettings())
    texts = [document.text for document in documents_in(text)]
    processes = os.cpu_count() or 1

    def run(texts: list[str], batch_size: int) -> float:
        def parse() -> int:
            return sum(map(len, spacy.load(pipeline).pipe(texts, batch_size=batch_size, n_process=processes)))

        return seconds(parse)

    sample = texts[:: max(1, sum(map(len, texts)) // TRIAL_CHARS)]
    best = min(BATCH_SIZES, key=lambda size: run(sample, size))
    return {"peer_seconds": run(texts, best), "peer_batch_size": best, "peer_processes": processes}


def command(folder: Path, text: Path) -> float:
    """Run `kbbuilder build` on a server that is up. Returns the peak memory of its processes together, in MB."""
    arguments = [sys.executable, "-m", "kbbuilder", "--kb", folder, "build", text]
    job, peak = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while True:
        try:
            peak = max(peak, sum(process.memory_info().rss for process in (job, *job.children(recursive=True))))
            status = job.wait(0.5)
        except (psutil.TimeoutExpired, psutil.NoSuchProcess):
            continue
        if status not in (0, 3):
            raise SystemExit(f"kbbuilder build {text} failed")
        return round(peak / 1e6)


@contextmanager
def first_build(text: Path) -> Iterator[tuple[KnowledgeBase, dict[str, float]]]:
    with fresh() as (kb, server_start):
        peaks = []
        build = seconds(lambda: peaks.append(command(kb.folder, text)))
        [run], status = kb.runs(1), kb.status()
        yield (
            kb,
            {
                "build_seconds": build,
                "ingest_seconds": round(build - run.timings["extract"], 2),
                "locked_share": round(run.locked_seconds / build, 3),
                "server_start": server_start,
                "peak_mb": peaks[0],
                "chars": sum(len(document.text) for document in documents_in(text)),
                **{name: getattr(status, name) for name in ("documents", "arcs", "facts")},
            },
        )


def disk_per_byte(kb: KnowledgeBase, text: Path) -> float:
    """The store with its indexes, once the server has written it all out."""
    kb.stop_server()
    stored = sum(file.stat().st_size for file in (kb.folder / "neo4j/data/databases").rglob("*") if file.is_file())
    return round(stored / sum(len(document.text.encode()) for document in documents_in(text)), 1)


@cache
def built(text: Path) -> dict[str, float]:
    with first_build(text) as (kb, figures):
        figures["unchanged_seconds"] = seconds(lambda: command(kb.folder, text))
        figures["inferred"] = kb.cypher("MATCH (c:KbClaim {believed: true, inferred: true}) RETURN count(c) AS n")[0][
            "n"
        ]
        figures["disk_per_byte"] = disk_per_byte(kb, text)
        kb.remove([document.kb_id for document in sorted(documents_in(text), key=lambda each: each.kb_id)[::100]])
        kb.extract()
        figures["more_seconds"] = seconds(lambda: command(kb.folder, text))
    return figures | {"words": sum(len(document.text.split()) for document in documents_in(text))}


def disk(text: Path) -> dict[str, float]:
    with first_build(text) as (kb, figures):
        size = disk_per_byte(kb, text)
    return {"score": round(1 / size, 4), "disk_per_byte": size, **figures}


def beside_spacy(stage: str, text: Path) -> dict[str, float]:
    figures = built(text) | peer(text)
    ratios = {name: round(figures["peer_seconds"] / figures[f"{name}_seconds"], 3) for name in ("ingest", "build")}
    return {"score": ratios[stage], **ratios, **figures}


def unchanged(text: Path) -> dict[str, float]:
    figures = built(text)
    return {"score": round(figures["build_seconds"] / figures["unchanged_seconds"], 1), **figures}


def more(text: Path) -> dict[str, float]:
    figures = built(text)
    return {"score": round(figures["build_seconds"] / figures["more_seconds"], 1), **figures}


def inference(text: Path) -> dict[str, float]:
    """Switching the GNN on also reads every document back and labels it again, so this overstates its share."""
    with fresh() as (kb, _):
        (kb.folder / CONFIG_FILE).write_text("[gnn]\nstarter = false\n")
        without = seconds(lambda: command(kb.folder, text))
        (kb.folder / CONFIG_FILE).unlink()
        command(kb.folder, text)
        added = kb.runs(1)[0].timings["extract"]
    share = round(added / (without + added), 3)
    return {"score": round(1 - share, 3), "share": share, "seconds_without": without, "seconds_added": added}


def _build_of(documents: Sequence[Document]) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        file = Path(folder, "part.jsonl")
        rows = ({"id": each.id, "text": each.text, "title": each.title, "date": each.date} for each in documents)
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        with first_build(file) as (_, figures):
            return figures


def scale(text: Path) -> dict[str, float]:
    """The parts are drawn evenly by length. Start-up is a build of a fortieth, just enough to start workers."""
    ordered = sorted(documents_in(text), key=lambda document: (len(document.text), document.text))
    start_up, tenth = _build_of(ordered[20::40]), _build_of(ordered[5::10])
    builds = {1: tenth, 3: _build_of([*ordered[2::10], *ordered[5::10], *ordered[8::10]]), 10: built(text)}
    costs = {
        size: 1e6 * (each["build_seconds"] - start_up["build_seconds"]) / (each["chars"] - start_up["chars"])
        for size, each in builds.items()
    }
    return {
        "score": round(costs[1] / costs[10], 3),
        "times_the_memory": round(builds[10]["peak_mb"] / tenth["peak_mb"], 2),
        "start_up_seconds": start_up["build_seconds"],
        **{f"seconds_a_million_chars_at_{size}": round(cost, 1) for size, cost in costs.items()},
        **{f"{name}_at_{size}": each[name] for size, each in builds.items() for name in ("build_seconds", "peak_mb")},
    }
