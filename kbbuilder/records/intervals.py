"""How far a share that was counted in a sample may be from the true one."""

from math import sqrt

_Z = 1.96


def wilson(right: int, count: int) -> tuple[float, float]:
    """The 95% score interval of a share.

    >>> wilson(9, 10), wilson(20, 20), wilson(0, 0)
    ((0.5958, 0.9821), (0.8389, 1.0), (0.0, 1.0))
    """
    if not count:
        return 0.0, 1.0
    middle, reach = right + _Z**2 / 2, _Z * sqrt(right * (count - right) / count + _Z**2 / 4)
    return abs(round((middle - reach) / (count + _Z**2), 4)), round((middle + reach) / (count + _Z**2), 4)
