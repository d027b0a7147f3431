"""The values that programs, databases and data frames hold, as those of JSON."""

import math
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

_MAX_DEPTH = 8


def plain_value(value: Any, depth: int = 0) -> Any:
    """None for every kind of missing value, and ISO 8601 for a date.

    >>> plain_value({"on": date(2024, 1, 31), 7: (float("nan"), Decimal("2.5"))})
    {'on': '2024-01-31', '7': [None, 2.5]}
    """
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, bytes) or depth > _MAX_DEPTH or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Decimal) and value.is_finite() and value == value.to_integral_value():
        return int(value)
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, Mapping):
        return {str(key): plain_value(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = value if isinstance(value, list | tuple) else sorted(value, key=repr)
        return [plain_value(item, depth + 1) for item in items]
    if hasattr(value, "dtype") and hasattr(value, "tolist"):  # NumPy's, which gives nanoseconds as a number.
        return plain_value((value.astype("datetime64[s]") if value.dtype.kind == "M" else value).tolist(), depth + 1)
    return str(value)


def plain_text(value: object) -> str | None:
    """A data frame holds the id 12 as 12.0 once its column has a gap.

    >>> plain_text(12.0), plain_text(float("nan"))
    ('12', None)
    """
    plain = plain_value(value)
    if isinstance(plain, float) and plain.is_integer():
        return str(int(plain))
    return None if plain is None else str(plain)
