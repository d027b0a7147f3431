"""The indexed keys by which arcs are sampled: a hash of one end or of both, followed by the arc's rank."""

from functools import lru_cache

from kbbuilder.records import digest


@lru_cache(maxsize=1 << 14)
def key_prefix(*entities: str) -> str:
    """What the sampling keys of an entity's arcs, or of a pair's, start with."""
    return digest(*sorted(entities), length=16)
