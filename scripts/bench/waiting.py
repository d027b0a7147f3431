"""Measures how long a person waits for a small command, beside another checkout. Run it on an otherwise idle machine.

predict: `kbbuilder predict` on a file of one sentence.
facts:   `kbbuilder facts` on the built examples, with the server stopped. It includes stopping the server again.

The score is this checkout's median time over the peer's, so lower is better. The two take turns, after one untimed run
each, and both use this interpreter and its packages. `git archive COMMIT | tar -x -C FOLDER` makes a peer.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
SENTENCE = "Ada Roe founded Roe Instruments in Oslo."
UNSET = ("NEO4J_URI", "PYTHONDONTWRITEBYTECODE")


class Side:
    """A checkout's package, laid out in `folder` as it is when installed, with a knowledge base of its own."""

    def __init__(self, checkout: Path, folder: Path) -> None:
        shutil.copytree(checkout / "kbbuilder", folder / "kbbuilder", ignore=shutil.ignore_patterns("cypher"))
        shutil.copytree(checkout / "cypher", folder / "kbbuilder" / "cypher")
        (folder / "sentence.txt").write_text(SENTENCE)
        self._folder = folder

    def run(self, *arguments: str) -> float:
        command = [sys.executable, "-m", "kbbuilder", "--kb", "kb", *arguments]
        environment = {name: value for name, value in os.environ.items() if name not in UNSET}
        started = time.perf_counter()
        done = subprocess.run(command, cwd=self._folder, env=environment, capture_output=True, text=True)
        if done.returncode or not done.stdout:
            raise SystemExit(f"kbbuilder {arguments[0]} failed, or found nothing: {done.stderr}")
        return time.perf_counter() - started


def measure(method: str, sides: list[Side], runs: int) -> dict[str, float]:
    arguments = ["predict", "sentence.txt"] if method == "predict" else ["facts"]
    for side in sides:
        if method == "facts":
            side.run("build", str(ROOT / "examples"))
        side.run(*arguments)
    rounds = [[side.run(*arguments) for side in sides] for _ in range(runs)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    return {"score": round(ours / theirs, 3), "seconds": round(ours, 2), "peer_seconds": round(theirs, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, required=True, help="the folder of another checkout")
    parser.add_argument("--method", choices=("predict", "facts"), nargs="+", default=["predict", "facts"])
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each side")
    options = parser.parse_args()
    if not all((options.peer / name).is_dir() for name in ("kbbuilder", "cypher")):
        parser.error(f"{options.peer} is not a checkout of kbbuilder")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    with TemporaryDirectory() as scratch:
        sides = [Side(ROOT, Path(scratch, "ours")), Side(options.peer, Path(scratch, "peer"))]
        for method in options.method:
            print(json.dumps({"method": method, **measure(method, sides, options.runs)}), flush=True)


if __name__ == "__main__":
    main()
