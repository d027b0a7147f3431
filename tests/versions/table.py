"""Keeps each version constant's value in fingerprints.json, beside a fingerprint of the output that it stands for.

    .venv/bin/python -m tests.versions.table

rewrites the table after a constant is raised, or after a library or shipped weights that a stage depends on change. It
refuses when an output changed and neither did. After changing a probe or its input, delete that row first.
"""

import pkgutil
import re
import sys
from pathlib import Path

import msgspec

from kbbuilder.records import digest
from tests.versions.probes import PROBES

TABLE = Path(__file__).with_name("fingerprints.json")
ROOT = Path(__file__).parents[2]
REWRITE = "`.venv/bin/python -m tests.versions.table`"
_CONSTANT = re.compile(r"(?m)^((?:[A-Z_]*_)?(?:VERSION|REVISION|FORMAT))(?:: *\w+)? = (?![\"'])")


class Row(msgspec.Struct, frozen=True, omit_defaults=True):
    value: int
    upstream: str | None = None
    hashes: dict[str, str] = {}
    scores: dict[str, float] = {}
    tolerance: float = 0


def constants(root=ROOT):
    """The dotted names of the version constants in the source. One that is a string is another program's version."""
    return sorted(
        ".".join([*path.relative_to(root).with_suffix("").parts, name]).replace(".__init__", "")
        for path in root.glob("kbbuilder/**/*.py")
        for name in _CONSTANT.findall(path.read_text("utf-8"))
    )


def recorded():
    return msgspec.json.decode(TABLE.read_bytes(), type=dict[str, Row])


def measure(name):
    if name not in PROBES:
        raise LookupError(f"{name} has no probe. Add one to tests/versions/probes.py, then run {REWRITE}")
    exact, scores, tolerance, upstream = PROBES[name]()
    hashes = {part: digest(msgspec.to_builtins(output), length=12) for part, output in exact.items()}
    kept = {key: round(score, 3) for key, score in (scores or {}).items() if score > 0}
    return Row(pkgutil.resolve_name(name), upstream, hashes, kept, tolerance)


def differences(old, new):
    """The parts of the output that are not as they were."""
    parts = {part for part, _ in old.hashes.items() ^ new.hashes.items()}
    gaps = {key: abs(old.scores.get(key, 0) - new.scores.get(key, 0)) for key in old.scores | new.scores}
    return sorted(parts | {key for key, gap in gaps.items() if gap > new.tolerance})


def fault(name, old, new):
    """Why the new row may not replace the old, if it may not."""
    if old and new.value < old.value:
        return f"{name} went down from {old.value} to {new.value}. Knowledge bases may hold both; use a higher number"
    if old and (old.value, old.upstream) == (new.value, new.upstream) and (parts := differences(old, new)):
        return (
            f"The output behind {name} changed ({', '.join(parts)}), but it is still {new.value}, so existing "
            f"knowledge bases would keep what the old code stored. Undo the change, or raise it and run {REWRITE}"
        )
    return None


def staleness(name, old, new):
    """Why the table needs rewriting, if it does."""
    if old is None:
        return f"{name} has no row in {TABLE.name}. Run {REWRITE}"
    if old.value != new.value:
        return f"{name} is now {new.value}, and {TABLE.name} has {old.value}. Run {REWRITE}"
    if old.upstream != new.upstream:
        return f"A library, a default or the weights behind {name} changed. Run {REWRITE}"
    return None


def rewrite():
    table, rows = recorded(), {name: measure(name) for name in constants()}
    if faults := [found for name, row in rows.items() if (found := fault(name, table.get(name), row))]:
        sys.exit("\n".join([*faults, f"{TABLE.name} was left as it is."]))
    # A row that still holds is kept, so that scores cannot drift by one tolerance at each rewrite.
    rows |= {name: table[name] for name, row in rows.items() if not staleness(name, table.get(name), row)}
    TABLE.write_bytes(msgspec.json.format(msgspec.json.encode(rows, order="deterministic")) + b"\n")


if __name__ == "__main__":
    rewrite()
