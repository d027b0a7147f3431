"""The version of an analysis: when it changes, stored documents are parsed again.

It is computed without importing spaCy, and from contents rather than paths, so that two machines agree on it.
"""

import hashlib
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from kbbuilder.config import TextSettings
from kbbuilder.records import digest
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.starter.network import starter_version

REVISION = 12
"""Raised whenever this package makes something else of the same text."""


def analysis_version(
    settings: TextSettings,
    pipeline: str,
    gazetteer: Sequence[GazetteerEntry] = (),
    ner: Path | None = None,
    tagger: Path | None = None,
) -> str:
    """A hash of all that an `Analyser` with these arguments depends on."""
    entries = sorted(repr((entry.id, entry.name, entry.type, sorted(entry.aliases))) for entry in gazetteer)
    return digest(
        REVISION,
        settings.model_dump(mode="json", exclude={"pipeline", "gazetteer"}),
        metadata.version("spacy"),
        starter_version(),
        metadata.version("thinc"),
        _pipeline_version(pipeline),
        entries,
        _folder_hash(ner) if ner else None,
        *([_folder_hash(tagger)] if tagger else []),
    )


def _pipeline_version(pipeline: str) -> str:
    # An installed package wins over a folder of the same name, as it does in spacy.load.
    try:
        return f"{pipeline} {metadata.version(pipeline)}"
    except (metadata.PackageNotFoundError, ValueError):
        return _folder_hash(Path(pipeline)) if Path(pipeline).is_dir() else pipeline


def _folder_hash(folder: Path) -> str:
    hashes = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            with path.open("rb") as file:
                hashes[name.as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return digest(hashes)
