"""Users' own fields, in the form in which a document keeps them: flat, bounded and in the order of their names."""

import math
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import islice
from numbers import Integral

from kbbuilder.records.documents import Metadata
from kbbuilder.sources.characters import storable

MAX_FIELDS = 100
MAX_CHARS = 1000
"""Of a name or a value. A longer one is another text, and does not describe the document."""
MAX_ITEMS = 100
"""Of a list. A longer one is data, such as an embedding."""
_MAX_DEPTH = 4
_MAX_VISITS = 10_000

Scalar = str | int | float | bool


def metadata_from(fields: Mapping[str, object]) -> Metadata:
    """A nested field is named by its path. Empty values are left out.

    >>> metadata_from({"ticker": " HAL ", "author": [{"name": "Roe"}, {"name": "Rao"}], "note": ""})
    {'author.name': ['Roe', 'Rao'], 'ticker': 'HAL'}
    """
    found: dict[str, list[Scalar]] = {}
    listed = set()
    for name, value, is_item in islice(_leaves("", fields, False, 0), _MAX_VISITS):
        if 0 < len(name) <= MAX_CHARS and (scalar := _scalar(value)) is not None:
            found.setdefault(name := storable(name), []).append(scalar)
            listed.update([name] * is_item)
    names = sorted(name for name, values in found.items() if len(values) <= MAX_ITEMS)[:MAX_FIELDS]
    return {name: found[name] if name in listed else found[name][0] for name in names}


def joined(one: Metadata, other: Metadata) -> Metadata:
    """Of two rows that hold one document, as when a story is listed under each of its tickers.

    >>> joined({"ticker": "VOL", "desk": "energy"}, {"ticker": "HAL", "desk": "energy"})
    {'desk': 'energy', 'ticker': ['HAL', 'VOL']}
    """
    both = {}
    for name in sorted({*one, *other})[:MAX_FIELDS]:
        own = [side[name] for side in (one, other) if name in side]
        values = {repr(value): value for each in own for value in (each if isinstance(each, list) else [each])}
        both[name] = own[0] if own[0] == own[-1] else [values[text] for text in sorted(values)[:MAX_ITEMS]]
    return both


def _leaves(name: str, value: object, is_item: bool, depth: int) -> Iterator[tuple[str, object, bool]]:
    if isinstance(value, Mapping) and value and depth <= _MAX_DEPTH:
        for key, inner in value.items():
            yield from _leaves(f"{name}.{key}" if name else str(key).strip(), inner, is_item, depth + 1)
    elif isinstance(value, list | tuple | set) and 0 < len(value) <= MAX_ITEMS and depth <= _MAX_DEPTH:
        for item in sorted(value, key=repr) if isinstance(value, set) else value:
            yield from _leaves(name, item, True, depth + 1)
    else:
        yield name, value, is_item


def _scalar(value: object) -> Scalar | None:
    if value is None or isinstance(value, Mapping | list | tuple | set | bytes):
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, Integral | float):
        if isinstance(value, Integral) or value.is_integer():
            return whole if abs(whole := int(value)) < 2**63 else str(value)[:MAX_CHARS]
        return float(value) if math.isfinite(value) else None
    text = value.isoformat().removesuffix("T00:00:00") if isinstance(value, date) else str(value).strip()
    return storable(text) if 0 < len(text) <= MAX_CHARS else None
