"""The formats of an export, by suffix. A writer reads its entries once, as they come, and keeps few of them."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from kbbuilder.errors import UsageError
from kbbuilder.outputs.graphml import write_graphml
from kbbuilder.outputs.rdf import write_ntriples, write_turtle
from kbbuilder.outputs.tables import write_csv, write_json_lines, write_parquet
from kbbuilder.records.exports import Entry

Writer = Callable[[Iterable[Entry], BinaryIO], None]

WRITERS: Mapping[str, Writer] = {
    ".csv": write_csv,
    ".jsonl": write_json_lines,
    ".parquet": write_parquet,
    ".graphml": write_graphml,
    ".ttl": write_turtle,
    ".nt": write_ntriples,
}


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise UsageError(f"the name {path.name!r} gives no format to export in; end it in one of {', '.join(WRITERS)}")
    return WRITERS[path.suffix.lower()]
