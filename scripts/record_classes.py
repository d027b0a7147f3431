"""Rewrites the list of the Java classes that Neo4j loads for a small build and some questions.

Run it after moving to another release of Neo4j or Java. kbbuilder/server/class_archive.py says what the list is for.
"""

import gzip
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from kbbuilder import KnowledgeBase
from kbbuilder.server import class_archive, java, local

LIST = Path(class_archive.__file__).with_name(class_archive.CLASS_LIST)
LONGEST_LINE = 4000
"""Java writes longer lines than it can read."""


def exercise(kb: KnowledgeBase) -> None:
    kb.ingest_documents("In 2015, Halden Marine acquired Voltara Batteries. Halden Marine is based in Oslo.")
    kb.extract()
    kb.explain(kb.facts(entity="Halden Marine")[0].kb_id)
    kb.ask("Who owns Voltara Batteries?")
    kb.search("Halden")
    kb.status()


def main() -> None:
    with TemporaryDirectory() as folder:
        loaded = Path(folder, "loaded.txt")
        with (
            patch.object(java, "_OPTIONS", [*java._OPTIONS, f"-XX:DumpLoadedClassList={loaded}"]),
            patch.object(local, "class_archive", return_value=None),
            KnowledgeBase(Path(folder, "kb"), workers=1) as kb,
        ):
            exercise(kb)
        lines = [re.sub(r" id: \d+$", "", line) for line in loaded.read_text().splitlines()]
    # A class with a source came from a loader of Neo4j's own, and a proxy is made anew in each run.
    kept = [line for line in lines if len(line) < LONGEST_LINE and not re.search(r"^#| source: |\$Proxy\d", line)]
    LIST.write_bytes(gzip.compress("".join(f"{line}\n" for line in kept).encode(), mtime=0))
    print(f"{len(kept)} lines written to {LIST}")


if __name__ == "__main__":
    main()
