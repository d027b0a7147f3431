"""A whole build: beside bare spaCy, beside a second with nothing to do, and beside one of a tenth of the documents."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from pace.timing import documents_in, fresh, seconds

from kbbuilder.config import CONFIG_FILE, ServerSettings, TextSettings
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


@cache
def built(text: Path) -> dict[str, float]:
    with fresh() as (kb, server_start):
        peaks = []
        build = seconds(lambda: peaks.append(command(kb.folder, text)))
        extract = kb.runs(1)[0].timings["extract"]
        unchanged = seconds(lambda: command(kb.folder, text))
        status = kb.status()
        inferred = len(kb.facts(status="inferred", max_evidence=1))
        kb.stop_server()
        stored = sum(file.stat().st_size for file in (kb.folder / "neo4j/data/databases").rglob("*") if file.is_file())
        kb.remove([document.kb_id for document in sorted(documents_in(text), key=lambda each: each.kb_id)[::100]])
        kb.extract()
        more = seconds(lambda: command(kb.folder, text))
    texts = [document.text for document in documents_in(text)]
    return {
        "build_seconds": build,
        "ingest_seconds": round(build - extract, 2),
        "unchanged_seconds": unchanged,
        "more_seconds": more,
        "inferred": inferred,
        "server_start": server_start,
        "peak_mb": peaks[0],
        "chars": sum(map(len, texts)),
        "disk_per_byte": round(stored / sum(len(each.encode()) for each in texts), 1),
        "words": sum(len(each.split()) for each in texts),
        **{name: getattr(status, name) for name in ("documents", "arcs", "facts")},
    }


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


def scale(text: Path) -> dict[str, float]:
    """The tenth is every tenth document by length. Times are compared for exactly ten times the characters."""
    tenth = sorted(documents_in(text), key=lambda document: (len(document.text), document.text))[5::10]
    with TemporaryDirectory() as folder:
        file = Path(folder, "tenth.jsonl")
        file.write_text("".join(json.dumps({"id": each.kb_id, "text": each.text}) + "\n" for each in tenth))
        small, large = built(file), built(text)
    rates = [each["chars"] / each["build_seconds"] for each in (small, large)]
    return {
        "score": round(rates[1] / rates[0], 3),
        "times_the_time": round(10 * rates[0] / rates[1], 2),
        "times_the_memory": round(large["peak_mb"] / small["peak_mb"], 2),
        **{f"tenth_{name}": small[name] for name in ("build_seconds", "peak_mb", "chars")},
        **{name: large[name] for name in ("build_seconds", "peak_mb", "chars")},
    }
