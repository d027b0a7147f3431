"""The indexed keys by which arcs are sampled: a hash of one end or of both, followed by the arc's rank.

Every arc has three, so those are numbers, which take half the room. A number holds only the start of each hash. So a
query checks the ends of the arcs that it finds, and breaks ties by their whole ranks.
"""

from functools import lru_cache

from kbbuilder.records import digest

_PREFIX_CHARS = 16
_HASH_DIGITS, _RANK_DIGITS = 9, 6
RANKS = 16**_RANK_DIGITS
"""An entity or a pair has this many keys, from its first on."""


@lru_cache(maxsize=1 << 14)
def key_prefix(*entities: str) -> str:
    """What the keys of an entity's arcs, or of a pair's, start with when they are strings."""
    return digest(*sorted(entities), length=_PREFIX_CHARS)


def arc_key(*entities: str, rank: str = "") -> int:
    """The key of an arc of an entity, or of a pair. With no rank, their first."""
    return as_number(key_prefix(*entities) + rank)


def as_number(key: str) -> int:
    """
    >>> hex(as_number("123456789abcdef0" + "fedcba987654"))
    '0x123456789fedcba'
    """
    return int(key[:_HASH_DIGITS] + key[_PREFIX_CHARS:][:_RANK_DIGITS].ljust(_RANK_DIGITS, "0"), 16)
