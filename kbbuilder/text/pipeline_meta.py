"""What a spaCy pipeline's meta.json says, read without loading it. A pipeline is an installed package or a folder."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from kbbuilder.records.parses import ENGLISH

_STOCK = ("core_web_sm", "core_web_md", "core_web_lg")


def language_of(pipeline: str) -> str:
    return _field(pipeline, "lang") or pipeline.partition("_")[0]


def is_stock(pipeline: str) -> bool:
    """Whether it is one of spaCy's own for English that need no PyTorch: the small, the medium or the large."""
    return language_of(pipeline) == ENGLISH and _field(pipeline, "name") in _STOCK


@cache
def _field(pipeline: str, name: str) -> str:
    package = find_spec(pipeline) if pipeline.isidentifier() else None
    folder = Path(package.origin).parent if package and package.origin else Path(pipeline)
    try:
        return str(json.loads((folder / "meta.json").read_bytes())[name])
    except (OSError, ValueError, KeyError):
        return ""
