"""What is known of a spaCy pipeline without loading it. A pipeline is an installed package or a folder."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_STOCK = re.compile(r"en_core_web_(sm|md|lg)|.*/en_core_web_(sm|md|lg)-[\d.]+")


def is_stock(pipeline: str) -> bool:
    """Whether it is spaCy's own small, medium or large English one. An edited copy has the same meta.json.

    >>> [is_stock(each) for each in ("en_core_web_md", "/cache/en_core_web_sm-3.8.0", "en_core_web_trf", "models/mine")]
    [True, True, False, False]
    """
    return bool(_STOCK.fullmatch(pipeline))


@cache
def language_of(pipeline: str) -> str:
    package = find_spec(pipeline) if pipeline.isidentifier() else None
    folder = Path(package.origin).parent if package and package.origin else Path(pipeline)
    try:
        return str(json.loads((folder / "meta.json").read_bytes())["lang"])
    except (OSError, ValueError, KeyError):
        return pipeline.partition("_")[0]
