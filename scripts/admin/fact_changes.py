"""List the facts that are new, gone or of another status since an export, such as one made before `train`."""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder import KbError, KnowledgeBase


def read_export(path: Path) -> dict[str, tuple[str, str]]:
    """Each fact's words and status, by its id."""
    with path.open(encoding="utf-8") as file:
        facts = map(json.loads, file)
        return {f["kb_id"]: (f"{f['head']!r} {f['relation']} {f['tail']!r}", f["status"]) for f in facts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="written by `kbbuilder export FILE.jsonl`")
    parser.add_argument("--kb", metavar="DIR")
    arguments = parser.parse_args()
    try:
        before = read_export(arguments.export)
    except (OSError, ValueError, LookupError, TypeError) as error:
        parser.error(f"{arguments.export} is not a file that `kbbuilder export FILE.jsonl` wrote: {error!r}")
    with KnowledgeBase(arguments.kb) as kb, TemporaryDirectory() as scratch:
        now = read_export(Path(kb.export(Path(scratch, "now.jsonl"), max_evidence=1).path))
    for kb_id, (words, status) in sorted((before | now).items(), key=lambda item: item[1]):
        if kb_id not in before or kb_id not in now:
            print(f"{'+' if kb_id in now else '-'} {words} ({status})")
        elif before[kb_id][1] != status:
            print(f"~ {words} ({before[kb_id][1]}, now {status})")


if __name__ == "__main__":
    try:
        main()
    except KbError as error:
        sys.exit(f"Error: {error}")
